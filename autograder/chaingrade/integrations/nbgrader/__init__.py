"""An nbgrader course whose `autograde` grades in our workers."""
