""""raise NotImplementedError"를 지우고 그 자리에 코드를 작성한 뒤 검사하세요.

    python autograd.py                 모든 문제 검사
    python autograd.py --watch         저장할 때마다 다시 검사
    python autograd.py 이름 --hint     힌트 보기 (--hint를 반복하면 다음 단계까지)
"""

import numpy as np


# # 자동 미분 엔진 만들기
#
# 지금까지는 신경망마다 역전파를 손으로 유도했습니다. PyTorch와 JAX는 어떤 프로그램을 주어도 이 일을
# 대신 해 주는데, 그 원리는 코드 한 페이지에 다 들어갑니다. 이 단원에서는 그 코드를 직접 작성하고,
# 아무도 기울기를 유도하지 않은 신경망을 학습시킵니다.
#
# **학습 목표**
#
# - 주변 그래프를 전혀 모르는 채로 연산 하나의 국소 규칙을 작성할 수 있습니다.
# - 여러 번 쓰이는 값을 올바르게 다룰 수 있습니다.
# - 그래프의 노드를 역전파하기에 안전한 순서로 늘어놓을 수 있습니다.
# - 각 노드를 한 번씩만 방문하여 모든 기울기를 구할 수 있습니다.
# - 이 모두를 평범한 파이썬 코드를 미분하는 함수 하나로 묶을 수 있습니다.


# ## 1. 과정을 기억하는 계산
#
# 보통의 수 6은 자신이 2 곱하기 3이었다는 것을 모릅니다. `Node`는 압니다. 노드끼리 더하거나 곱하면
# 평소처럼 결과를 계산하면서 그 결과가 어디서 왔는지도 적어 둡니다. 그래서 어떤 코드든 노드로
# 실행하면 **계산 그래프**가 남습니다.
#
# | 속성 | 담는 것 |
# |---|---|
# | `value` | 노드의 값인 실수입니다. |
# | `inputs` | 계산에 쓰인 노드를 순서대로 담은 튜플입니다. **잎 노드**에는 입력이 없습니다. |
# | `rule` | 곧 배울, 연산의 국소 규칙입니다. 잎 노드에서는 `None`입니다. |
# | `grad` | 이 노드에 대한 최종 출력의 미분을 담을 자리입니다. 처음에는 0입니다. |
#
# 값이 같아도 두 노드는 서로 다른 노드입니다. 노드는 같은 객체인지로 비교하므로 집합에 넣거나
# 딕셔너리의 키로 쓸 수 있습니다.


import operator
from collections.abc import Callable

import numpy as np


class Node:
    """A number that remembers how it was computed."""

    def __init__(self, value: float, inputs: tuple = (), rule: Callable | None = None) -> None:
        self.value = float(value)
        self.inputs = inputs
        self.rule = rule
        self.grad = 0.0

    def __add__(self, other: "Node | float") -> "Node":
        return record(operator.add, add_backward, self, other)

    def __sub__(self, other: "Node | float") -> "Node":
        return record(operator.sub, subtract_backward, self, other)

    def __mul__(self, other: "Node | float") -> "Node":
        return record(operator.mul, multiply_backward, self, other)

    def __truediv__(self, other: "Node | float") -> "Node":
        return record(operator.truediv, divide_backward, self, other)

    def __rsub__(self, other: float) -> "Node":
        return Node(other) - self

    def __rtruediv__(self, other: float) -> "Node":
        return Node(other) / self

    def __neg__(self) -> "Node":
        return 0 - self

    __radd__, __rmul__ = __add__, __mul__


def record(operation: Callable, rule: Callable, *operands: "Node | float") -> Node:
    """Apply an operation to two operands. A plain number becomes a leaf."""
    left, right = (item if isinstance(item, Node) else Node(item) for item in operands)
    return Node(operation(left.value, right.value), (left, right), rule)


def maximum(a: "Node | float", b: "Node | float") -> Node:
    return record(max, maximum_backward, a, b)


def add_backward(dout: float, a: float, b: float) -> tuple:
    return dout, dout


def subtract_backward(dout: float, a: float, b: float) -> tuple:
    return dout, -dout


# 이 단원에서는 다음의 작은 계산을 계속 예로 듭니다.
#
# $$u = p\,q, \qquad v = u - q, \qquad w = v\,v, \qquad L = u + w$$
#
# $p = 2$, $q = 3$이면 $L = 15$입니다. 작지만 자동 미분을 까다롭게 만드는 요소가 모두 들어 있습니다.
# $q$는 서로 다른 두 노드에 쓰입니다. $v$는 한 노드에 두 번 쓰입니다. 그리고 $u$는 지름길로도,
# 돌아가는 길로도 $L$에 닿습니다.


# ## 2. 국소 규칙
#
# 여러분이 거대한 그래프 깊숙한 곳의 연산 하나라고 상상해 봅시다. 입력 `a`와 `b`는 알고 있습니다.
# 뒤쪽의 누군가가 수 하나, `dout`을 알려 줍니다. **여러분의** 결과에 대한 최종 출력의 변화율입니다.
# 이것만 있으면 각 입력에게, **그 입력의** 값이 여러분을 거쳐 최종 출력을 얼마나 빠르게 바꾸는지 알려
# 줄 수 있습니다. 이 수를 그 입력의 **기여분**이라고 부르겠습니다.
#
# 뺄셈을 예로 들어 봅시다. `a`를 조금 키우면 `a - b`도 그만큼 커지므로 최종 출력의 변화율은
# `dout`입니다. `b`를 키우면 결과가 그만큼 작아지므로 변화율은 `-dout`입니다. 위의
# `subtract_backward`는 이것이 전부입니다.
#
# **국소 규칙**은 모두 같은 방식으로 호출합니다. `dout`을 먼저, 각 입력의 값을 그다음에 넘기면
# 입력마다 기여분을 하나씩 담은 튜플을 반환합니다. `Node`에 아직 없는 규칙 세 개를 작성하세요.


def multiply_backward(dout: float, a: float, b: float) -> tuple:
    """out = a * b의 기여분 (da, db)를 반환합니다.

    dout은 out에 대한 최종 출력의 미분이고, a와 b는 입력의 값입니다.
    셋 모두 ±1e13 이내의 실수이며 0일 수도 있습니다. 해석적으로 구하세요.
    """
    raise NotImplementedError


def divide_backward(dout: float, a: float, b: float) -> tuple:
    """out = a / b의 기여분 (da, db)를 반환합니다.

    dout은 out에 대한 최종 출력의 미분이고, a와 b는 입력의 값입니다.
    셋 모두 ±10 이내의 실수입니다. a는 0일 수 있고, b의 절댓값은 1e-7 이상입니다.
    해석적으로 구하세요.
    """
    raise NotImplementedError


# `maximum(a, b)`가 있으면 꺾인 함수도 만들 수 있습니다. `maximum(z, 0)`이 바로 ReLU입니다. 두
# 입력이 같은 곳은 꺾이는 점이라 미분이 없으므로 라이브러리마다 규약을 정해야 합니다. 기울기를 반씩
# 나누는 라이브러리도 있습니다. 여기서는 `b`가 더 크다고 봅니다. 그러면 0에서 ReLU의 기울기가
# 관례대로 0이 됩니다.


def maximum_backward(dout: float, a: float, b: float) -> tuple:
    """out = max(a, b)의 기여분 (da, db)를 반환합니다.

    dout은 out에 대한 최종 출력의 미분이고, a와 b는 입력의 값입니다.
    셋 모두 ±10 이내의 실수입니다. a와 b가 정확히 같으면 b가 더 크다고 봅니다.
    해석적으로 구하세요.
    """
    raise NotImplementedError


# ## 3. 노드 하나
#
# 이제부터 작성할 코드에는 미적분이 필요 없습니다. 노드의 `rule`에서 기여분을 받아 알맞은 노드에
# 전달하기만 하면 됩니다.
#
# $w = v\,v$를 봅시다. `inputs`는 `(v, v)`로, 같은 노드가 두 자리에 있습니다. 규칙은 수 두 개만 보고
# 여느 때처럼 기여분 두 개를 반환합니다. 하지만 $v$가 변하면 두 피연산자가 함께 움직이고, $w$는 두
# 영향을 모두 받습니다.
#
# 검사에서는 입력이 한 개에서 세 개인, 처음 보는 연산으로 그래프를 따로 만듭니다. 그 노드에는 똑같은
# 네 속성이 있지만 `Node` 클래스의 객체는 아닙니다. 속성만 사용하세요.


def input_gradients(node: Node, dout: float) -> dict:
    """node의 서로 다른 입력마다 node가 보내는 기울기 전체를 대응시킨 딕셔너리를 반환합니다.

    실수 dout은 node에 대한 최종 출력의 미분입니다. 키는 입력 노드 자체이고 값은 수입니다.
    노드의 입력은 세 개까지이며 같은 입력이 반복될 수 있습니다. 잎 노드이면 빈 딕셔너리입니다.
    수치 미분이 아니라 node.rule을 쓰되, 한 번까지만 호출하세요.
    어떤 노드의 grad도 읽지 말고, 어떤 노드도 바꾸지 마세요.
    """
    raise NotImplementedError


# ## 4. 누가 누구를 기다릴까?
#
# 노드의 기울기는 그 노드가 쓰인 모든 곳에서 기여분을 받아야 완성됩니다. 예제의 $u$는 $L$과 $v$에서
# 받아야 합니다. 이렇게 경로가 갈라졌다가 다시 만나는 모양을 **다이아몬드**라고 합니다.
#
# 노드는 자신의 입력은 알지만 자신을 쓰는 노드는 모릅니다. 이를 알아내려면 출력에서 출발해 그래프를
# 탐색해야 합니다. 다이아몬드에서는 조심하세요. 같은 노드에 다시 도착하게 되는데, 그 너머는 이미
# 탐색한 곳입니다.


def count_uses(output: Node) -> dict:
    """output이 의존하는 노드마다 그 노드가 쓰인 횟수를 대응시킨 딕셔너리를 반환합니다.

    이 그래프에 속한 노드의 inputs에서 한 자리를 차지할 때마다 한 번 쓰인 것이므로,
    v * v는 v를 두 번 씁니다. 잎 노드도 포함합니다. output 자신은 쓰인 곳이 없으니
    0으로 두거나 빼세요. 키는 노드 자체입니다. 그래프의 노드는 50개 이하이고 순환은 없습니다.
    노드를 바꾸거나 노드에 표시를 남기지 마세요.
    """
    raise NotImplementedError


# ## 5. 안전한 순서
#
# 옷을 입을 때 양말은 신발보다, 셔츠는 재킷보다 먼저여야 하지만 양말과 셔츠는 어느 쪽이 먼저여도
# 됩니다. 그래프에서 이런 목록을 **위상 순서**라고 합니다. 모든 노드가 자신의 모든 입력보다 뒤에
# 오는 순서입니다. 위상 순서는 대개 여러 가지이며 어느 것을 써도 됩니다.
#
# 이 목록을 끝에서부터 읽으면 모든 노드가 자신을 쓰는 모든 노드보다 뒤에 옵니다. 역전파에 필요한
# 순서가 바로 이것입니다.
#
# 너비 우선 탐색처럼 출력에서 떨어진 거리로 노드를 정렬하고 싶을 수도 있습니다. 하지만 예제의 지름길
# 때문에 이 방법은 실패합니다. $u$는 $L$에서 한 걸음 거리이므로, 아직 $u$에 기여분을 보내지 않은
# $v$보다 차례가 먼저 옵니다.


def topological_order(output: Node) -> list:
    """output과 output이 의존하는 모든 노드를, 각 노드가 자신의 모든 입력보다 뒤에 오는 리스트로 반환합니다.

    잎 노드를 포함해 각 노드는 정확히 한 번 나오며, 따라서 output이 마지막입니다.
    이 조건만 맞으면 어떤 순서든 옳습니다.
    그래프의 노드는 50개 이하이고 순환이 없으므로 재귀를 써도 됩니다.
    노드를 바꾸거나 노드에 표시를 남기지 마세요.
    """
    raise NotImplementedError


# ## 6. 역전파
#
# 이제 부품은 모두 갖추었습니다. 세 가지 질문이 남았습니다.
#
# - **어디서 시작할까요?** 출력에는 기울기를 알려 줄 노드가 없습니다. 어떤 수의 자기 자신에 대한
#   변화율은 얼마일까요?
# - **노드는 언제 기울기를 넘겨야 할까요?** 기여분이 도착할 때마다 바로 넘겨도 답은 맞지만, **경로**의
#   수만큼 일을 되풀이하게 됩니다. 노드는 기울기가 완성되었을 때 한 번만 넘겨야 합니다.
# - **그전에는 무엇이 들어 있었을까요?** 가중치는 여러 그래프에 잇따라 쓰이므로 `grad`에 지난 단계의
#   결과가 남아 있습니다. PyTorch에서는 이렇게 **남아 있는 기울기**를 사용자가 직접 지워야 하고,
#   이를 잊는 것은 대표적인 버그입니다. 우리 엔진은 이 일을 스스로 처리합니다.


def backward(output: Node) -> None:
    """output의 그래프에 속한 모든 노드의 grad를, 그 노드에 대한 output의 미분으로 설정합니다.

    잎 노드, 중간 노드, output 자신이 모두 포함됩니다. grad에 들어 있던 값은 결과에 영향을 주면
    안 되므로, 다시 호출해도 같은 값이 나와야 합니다. 그래프의 노드는 50개 이하이고 순환은 없습니다.
    수치 미분이 아니라 노드의 규칙을 쓰되, 각 노드의 rule은 한 번까지만 호출하세요.
    grad 말고는 아무것도 바꾸지 마세요. 반환값은 없어도 됩니다.
    """
    raise NotImplementedError


# ## 7. 내부 감추기
#
# 엔진을 쓰는 사람이 그래프까지 신경 쓸 필요는 없어야 합니다. 반복문이나 보조 함수를 마음대로 써서
# 평범한 함수를 작성하고, 어느 점에서의 기울기를 물어보기만 하면 됩니다. `jax.grad`가 이런
# 방식입니다. 중앙 차분은 편미분 하나마다 함수를 두 번 실행해야 하지만, 여기서는 함수 실행 한 번과
# 역전파 한 번으로 **모든** 편미분을 얻습니다.


def gradient(f: Callable, x: np.ndarray) -> np.ndarray:
    """x에서 f의 기울기를 모양이 (n,)인 실수 배열로 반환합니다.

    x의 모양은 (n,)이고 원소는 ±10 이내의 실수 또는 정수입니다. f는 x의 원소를 순서대로 나타내는
    Node n개의 리스트 하나를 인자로 받아 Node 하나를 반환합니다. 어떤 원소는 여러 번 쓰일 수도,
    전혀 쓰이지 않을 수도 있습니다. f는 한 번만 호출하고, 수치 미분이 아니라 여러분의 엔진을 쓰세요.
    f는 노드끼리 곱하므로 multiply_backward를 먼저 완성하세요. x를 덮어쓰지 마세요.
    """
    raise NotImplementedError


# ## 8. 내 엔진으로 학습하기
#
# 원판과 그 둘레의 고리는 어떤 직선으로도 나눌 수 없습니다. 다음 셀은 작은 신경망을 평범한
# 파이썬으로 작성합니다. 활성화 함수 $z / (1 + |z|)$에는 여러분이 만든 나눗셈과 최댓값의 규칙이
# 쓰입니다. 이 셀에 미분식은 하나도 없습니다. 모든 기울기는 여러분의 엔진이 구합니다.
#
# 실행한 뒤에는 활성화 함수나 손실을 마음대로 바꾸어 다시 실행해 보세요. 역전파는 저절로 따라옵니다.


# ## 점검표
#
# - [ ] `dout`과 입력의 값으로 새 연산의 국소 규칙을 작성할 수 있습니다.
# - [ ] 다이아몬드가 있거나 피연산자가 반복될 때 기울기가 어떻게 되는지 설명할 수 있습니다.
# - [ ] 너비 우선 순서로는 기울기가 틀리는 그래프를 그릴 수 있습니다.
# - [ ] 계산량이 경로의 수가 아니라 노드와 간선의 수에 비례하는 이유를 설명할 수 있습니다.
# - [ ] 이전 기울기가 왜 남아 있는지, 누가 지워야 하는지 압니다.
# - [ ] 역전파를 유도하지 않고 신경망을 학습시켜 보았습니다.


if __name__ == "__main__":  # keep this last
    from autograd_kit import main

    main()
