import pytest

from codescan_render.core.background import one_behind


def test_work_is_done_in_order_and_finished_on_leaving():
    done = []
    with one_behind(done.append) as hand_over:
        for number in range(50):
            hand_over(number)
    assert done == list(range(50))


@pytest.mark.parametrize("numbers", [(1, 0), (0, 1)])
def test_an_error_reaches_the_caller(numbers):
    with pytest.raises(ZeroDivisionError), one_behind(lambda number: 1 / number) as hand_over:
        for number in numbers:
            hand_over(number)
