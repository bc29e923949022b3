""""raise NotImplementedError"를 지우고 그 자리에 코드를 작성한 뒤 검사하세요.

    python conv_norm.py                 모든 문제 검사
    python conv_norm.py --watch         저장할 때마다 다시 검사
    python conv_norm.py 이름 --hint     힌트 보기 (--hint를 반복하면 다음 단계까지)
"""

import numpy as np


# # 정규화와 합성곱: 값은 하나, 경로는 여럿
#
# 이 단원의 층들은 어렵기로 이름나 있는데, 공통점이 하나 있습니다. 수 하나가 여러 경로를 거쳐 손실에
# 닿는다는 점입니다. 배치 정규화에서는 샘플 하나가 평균을 움직여 다른 모든 샘플을 움직입니다.
# 합성곱에서는 픽셀 하나가 여러 윈도에 들어갑니다. 미분 자체는 여전히 쉽습니다. 관건은 경로를
# **빠짐없이** 찾는 것입니다.
#
# **학습 목표**
#
# - 평균과 분산을 거치는 미분을 할 수 있습니다.
# - 배치 정규화와 층 정규화의 역전파를 작성하고 둘의 차이를 설명할 수 있습니다.
# - 스트라이드, 패딩, 모양에 상관없이 합성곱의 역전파를 작성할 수 있습니다.
# - 윈도가 겹치는 경우에도 최대 풀링의 기울기를 올바른 곳으로 보낼 수 있습니다.
# - 잡음 섞인 이미지에서 획을 찾아내는 필터를 학습시킬 수 있습니다.
#
# `layers`를 먼저 끝내세요. 그때처럼 `dout`은 위에서 내려온 기울기이고, `dx`는 `x`와 모양이 같은
# $\partial L/\partial x$입니다. 순전파 함수는 주어집니다. 어디서든 평범한 반복문을 써도 좋습니다.
# 정확한 것이 먼저입니다.


# ## 1. 평균 빼기
#
# $u$의 행에는 샘플 $N$개가, 열에는 특성 $D$개가 있다고 합시다. **중심화**는 각 열에서 그 열의 평균을
# 뺍니다.
#
# $$\mu_d = \frac1N\sum_n u_{nd}, \qquad \mathrm{out}_{nd} = u_{nd} - \mu_d.$$
#
# $\mu$를 상수로 보고 `dout`을 그대로 흘려보내고 싶어집니다. 하지만 $(1, 2, 6)$ 중 하나를 3만큼 올려
# 보세요.
#
# | $u$ | $\mu$ | out |
# |---|---|---|
# | $(1, 2, 6)$ | 3 | $(-2, -1, 3)$ |
# | $(\mathbf{4}, 2, 6)$ | 4 | $(0, -2, 2)$ |
#
# 자신의 출력은 2밖에 오르지 않았고 다른 두 출력은 내려갔습니다. 상대 평가와 같습니다. 내 점수가
# 모두의 성적을 바꿉니다.


def center_backward(dout: np.ndarray) -> np.ndarray:
    """out = u - mu의 기울기 du를 반환합니다. mu는 u의 각 '열'의 평균입니다.

    dout과 du는 (N, D)이고 값은 임의의 유한한 수입니다. 각 행이 샘플입니다. u는 필요 없습니다.
    수치 미분 대신 해석적으로 구하고, 인자를 덮어쓰지 마세요.
    """
    raise NotImplementedError


# ## 2. 분산
#
# $$\mathrm{var}_d = \frac1N\sum_n (u_{nd} - \mu_d)^2$$
#
# 여기서는 `np.var`처럼 $N - 1$이 아니라 $N$으로 나눕니다. 이번에도 $u_{nd}$의 경로는 둘입니다.
# 하나는 자신의 항을, 다른 하나는 모든 항에 들어 있는 $\mu_d$를 거칩니다. 둘 다 따라가 보세요. 그중
# 하나에서 뜻밖의 반가운 결과가 나옵니다.


def variance_backward(dvar: np.ndarray, u: np.ndarray) -> np.ndarray:
    """var가 u의 각 '열'의 분산일 때 u에 대한 기울기 du를 반환합니다. 분산은 N - 1이 아니라 N으로 나눕니다.

    dvar는 (D,)입니다. u와 du는 (N, D)이고 N >= 2이며 값은 임의의 유한한 수입니다.
    u는 중심화되어 있지 않습니다. 수치 미분 대신 해석적으로 구하고, 인자를 덮어쓰지 마세요.
    """
    raise NotImplementedError


# ## 3. 배치 정규화
#
# 배치 정규화는 배치 안에서 각 특성의 평균을 0, 분산을 약 1로 맞춥니다. 그런 다음 배율 $\gamma$와
# 이동량 $\beta$는 신경망이 스스로 정하게 합니다.
#
# $$\hat x_{nd} = \frac{x_{nd} - \mu_d}{\sqrt{\mathrm{var}_d + \varepsilon}}, \qquad \mathrm{out}_{nd} = \gamma_d\,\hat x_{nd} + \beta_d.$$
#
# 작은 수 $\varepsilon$은 근호 **안에** 들어가며, 값이 일정한 특성이 $0/0$이 되는 것을 막습니다.
# 여기서는 학습할 때만 다룹니다. 추론할 때는 저장해 둔 통계량을 쓰므로 그때는 정말로 상수입니다.
#
# 한 번에 풀려고 하지 마세요. 중간값에 이름을 붙이고 하나씩 거슬러 가면서, $x$에서 나온 경로가
# 어디서 갈라지고 어디서 다시 만나는지 살펴보세요. 어려운 두 단계는 이미 끝냈습니다.


def batch_norm(x: np.ndarray, gamma: np.ndarray, beta: np.ndarray, eps: float) -> np.ndarray:
    return gamma * (x - x.mean(axis=0)) / np.sqrt(x.var(axis=0) + eps) + beta


def batch_norm_backward(dout: np.ndarray, x: np.ndarray, gamma: np.ndarray, eps: float) -> tuple:
    """학습 시 batch_norm의 기울기 (dx, dgamma, dbeta)를 반환합니다.

    dout, x, dx는 (N, D)이고 N >= 2입니다. x는 층의 '입력'이며 값은 임의의 유한한 수입니다.
    gamma, dgamma, dbeta는 (D,)입니다. '열'마다 평균과 분산(N으로 나눔)을 구합니다.
    eps > 0은 제곱근 안에서 더하며, 분산만큼 클 수도 있습니다.
    수치 미분 대신 해석적으로 구하고, 인자를 덮어쓰지 마세요.
    """
    raise NotImplementedError


# ## 4. 층 정규화
#
# 배치 정규화에서는 한 샘플의 출력이 같은 배치의 다른 샘플에 따라 달라집니다. 트랜스포머가 쓰는 층
# 정규화는 그렇지 않습니다. **샘플**마다 자신의 특성 $D$개로 평균과 분산을 구합니다.
#
# $$\hat x_{nd} = \frac{x_{nd} - \mu_n}{\sqrt{\mathrm{var}_n + \varepsilon}}, \qquad \mathrm{out}_{nd} = \gamma_d\,\hat x_{nd} + \beta_d.$$
#
# 첨자를 잘 보세요. 통계량의 첨자는 $d$에서 $n$으로 바뀌었지만 $\gamma$와 $\beta$는 그대로입니다.
# 그래서 배치 정규화를 옆으로 눕힌 것과 **거의** 같을 뿐, 똑같지는 않습니다.


def layer_norm(x: np.ndarray, gamma: np.ndarray, beta: np.ndarray, eps: float) -> np.ndarray:
    mu, var = x.mean(axis=1)[:, None], x.var(axis=1)[:, None]
    return gamma * (x - mu) / np.sqrt(var + eps) + beta


def layer_norm_backward(dout: np.ndarray, x: np.ndarray, gamma: np.ndarray, eps: float) -> tuple:
    """layer_norm의 기울기 (dx, dgamma, dbeta)를 반환합니다.

    dout, x, dx는 (N, D)이고 D >= 2입니다. x는 층의 '입력'이며 값은 임의의 유한한 수입니다.
    gamma, dgamma, dbeta는 (D,)입니다. '행'마다 평균과 분산(D로 나눔)을 구합니다.
    eps > 0은 제곱근 안에서 더하며, 분산만큼 클 수도 있습니다.
    수치 미분 대신 해석적으로 구하고, 인자를 덮어쓰지 마세요.
    """
    raise NotImplementedError


# ## 5. 1차원 합성곱
#
# 합성곱은 짧은 **커널** $w$를 신호 $x$ 위에서 $s$칸(**스트라이드**)씩 옮기며, 멈출 때마다 가중합을
# 구합니다.
#
# $$\mathrm{out}_i = \sum_{u} w_u\,x_{is+u}.$$
#
# 딥러닝 라이브러리의 관례대로 커널은 뒤집지 않고, 끝을 벗어나는 윈도는 건너뜁니다. 입력이 8개,
# 가중치가 3개, 스트라이드가 2이면 다음과 같습니다.
#
# | | $x_0$ | $x_1$ | $x_2$ | $x_3$ | $x_4$ | $x_5$ | $x_6$ | $x_7$ |
# |---|---|---|---|---|---|---|---|---|
# | $\mathrm{out}_0$ | $w_0$ | $w_1$ | $w_2$ | | | | | |
# | $\mathrm{out}_1$ | | | $w_0$ | $w_1$ | $w_2$ | | | |
# | $\mathrm{out}_2$ | | | | | $w_0$ | $w_1$ | $w_2$ | |
#
# 순전파는 이 표를 행 방향으로 읽습니다. 이번에는 열 방향으로 읽어 보세요. $x_2$에서 손실로 가는
# 경로는 몇 개인가요? $x_7$과 $w_0$에서는요?


def conv1d(x: np.ndarray, w: np.ndarray, stride: int) -> np.ndarray:
    starts = range(0, len(x) - len(w) + 1, stride)
    return np.array([x[start : start + len(w)] @ w for start in starts])


def conv1d_backward(dout: np.ndarray, x: np.ndarray, w: np.ndarray, stride: int) -> tuple:
    """conv1d의 기울기 (dx, dw)를 반환합니다. 커널을 뒤집지 않으며 패딩과 편향은 없습니다.

    x와 dx는 (L,), w와 dw는 (k,)이고 k <= L입니다. dout은 ((L - k) // stride + 1,)입니다.
    값은 유한합니다. stride >= 1이며 L - k가 stride로 나누어떨어지지 않을 수도 있습니다.
    수치 미분 대신 해석적으로 구하고, 인자를 덮어쓰지 마세요.
    """
    raise NotImplementedError


# ## 6. 이미지의 합성곱
#
# 이미지에서는 첨자만 늘어날 뿐 새로운 개념은 없습니다. 채널이 $C$개인 이미지가 $N$장 있고, 필터
# $F$개가 저마다 모든 채널을 봅니다. 먼저 $x$의 네 변에 0을 `pad`줄씩 덧대어 $\tilde x$를 만든 다음,
# 아래와 같이 계산합니다.
#
# $$\mathrm{out}_{n,f,i,j} = b_f + \sum_{c,u,v} w_{f,c,u,v}\;\tilde x_{n,\,c,\,is+u,\,js+v}.$$
#
# 정사각형 이미지, 스트라이드 1, 패딩 1에서만 맞는 풀이를 쓰기 쉽습니다. 여러분의 코드는 세로나
# 가로로 긴 이미지와 커널, 픽셀이 남는 스트라이드, 패딩이 전혀 없는 경우로도 검사합니다.


def windows(x: np.ndarray, kh: int, kw: int, stride: int) -> np.ndarray:
    """A read-only view whose [n, c, i, j] is the (kh, kw) window behind output [i, j]."""
    every = np.lib.stride_tricks.sliding_window_view(x, (kh, kw), axis=(2, 3))
    return every[:, :, ::stride, ::stride]


def conv2d(x: np.ndarray, w: np.ndarray, b: np.ndarray, stride: int, pad: int) -> np.ndarray:
    framed = np.pad(x, [(0, 0), (0, 0), (pad, pad), (pad, pad)])
    seen = windows(framed, w.shape[2], w.shape[3], stride)
    return np.einsum("ncijuv,fcuv->nfij", seen, w) + b[:, None, None]


def conv2d_backward(dout: np.ndarray, x: np.ndarray, w: np.ndarray, stride: int, pad: int) -> tuple:
    """conv2d의 기울기 (dx, dw, db)를 반환합니다. 커널은 뒤집지 않습니다.

    x와 dx는 패딩이 '없는' (N, C, H, W)입니다. w와 dw는 (F, C, kh, kw), db는 (F,)입니다.
    dout은 (N, F, (H + 2*pad - kh) // stride + 1, (W + 2*pad - kw) // stride + 1)입니다.
    stride >= 1과 pad >= 0은 두 축에 모두 적용되고 패딩 값은 0입니다. 정사각형이 아닐 수도 있고
    스트라이드로 나누어떨어지지 않을 수도 있습니다. 값은 유한합니다. 이미지에 대해 평균을 내지 마세요.
    수치 미분 대신 해석적으로 구하고, 인자를 덮어쓰지 마세요.
    """
    raise NotImplementedError


# ## 7. 최대 풀링
#
# 최대 풀링은 채널마다 같은 방식으로 윈도를 옮기면서 가장 큰 원소만 남깁니다. $\max(2, 7, 4)$를
# 생각해 보세요. 7을 조금 움직이면 결과가 어떻게 되나요? 4를 움직이면요?
#
# 조심할 점이 두 가지 있습니다. 스트라이드가 윈도보다 작으면 윈도가 겹치므로 한 픽셀이 여러 윈도에서
# 최댓값이 될 수 있습니다. 또 **최댓값이 여럿**이면 미분이 존재하지 않으므로 약속이 필요합니다.
# 여기서는 책을 읽는 순서로 윈도를 읽을 때 가장 먼저 나오는 원소를 고릅니다. 드문 일이 아닙니다.
# ReLU 뒤에서는 윈도 전체가 0이 되기도 합니다.


def max_pool(x: np.ndarray, kh: int, kw: int, stride: int) -> np.ndarray:
    return windows(x, kh, kw, stride).max(axis=(4, 5))


def max_pool_backward(dout: np.ndarray, x: np.ndarray, kh: int, kw: int, stride: int) -> np.ndarray:
    """max_pool의 기울기 dx를 반환합니다. 윈도는 높이 kh, 너비 kw이고 패딩은 없습니다.

    x와 dx는 (N, C, H, W), dout은 (N, C, (H - kh) // stride + 1, (W - kw) // stride + 1)입니다.
    윈도는 서로 겹치거나 픽셀을 빠뜨릴 수 있습니다. x는 음수를 포함한 임의의 유한한 값입니다.
    최댓값이 여럿이면 '첫 번째' 것만 고릅니다. 가장 위에 있는 것, 그중에서는 가장 왼쪽 것입니다.
    수치 미분 대신 해석적으로 구하고, 인자를 덮어쓰지 마세요.
    """
    raise NotImplementedError


# ## 점검표
#
# - [ ] 배치 정규화의 입력 하나에서 손실로 가는 경로를 모두 말할 수 있습니다.
# - [ ] 배치 정규화와 층 정규화가 각각 어느 축으로 통계량을 구하는지, $\gamma$는 어느 축에 놓이는지
#   말할 수 있습니다.
# - [ ] $\varepsilon$의 위치가 틀려도 분산이 작아지기 전에는 잘 드러나지 않는 이유를 압니다.
# - [ ] 여러 윈도에 들어가는 픽셀과 어느 윈도에도 들어가지 않는 픽셀의 기울기를 설명할 수 있습니다.
# - [ ] 패딩에 도착한 기울기가 어떻게 되는지 압니다.
# - [ ] 최대 풀링에서 최댓값이 여럿일 때 이 단원이 쓰는 규칙을 말할 수 있습니다.
# - [ ] `check()`에서 모든 문제를 통과합니다.


if __name__ == "__main__":  # keep this last
    from conv_norm_kit import main

    main()
