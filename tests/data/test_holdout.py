from keras_nli.data.holdout import is_held_out

PREMISES = [f"Café number {n} is open." for n in range(5000)]


def held_out(fraction, seed, premises=PREMISES):
    return {n for n, premise in enumerate(premises) if is_held_out(premise, fraction, seed)}


def test_the_share_held_out_is_the_one_asked_for():
    assert (len(held_out(0, 0)), len(held_out(1, 0))) == (0, 5000)
    assert abs(len(held_out(0.1, 0)) - 500) < 85  # Four standard deviations.


def test_seeds_choose_independently():
    assert len(held_out(0.1, 0) & held_out(0.1, 1)) < 80  # 50 by chance.


def test_copies_of_a_premise_stay_together():
    retyped = [f"CAFE\u0301  number\u00a0{n} is open" for n in range(5000)]
    assert held_out(0.3, 7, retyped) == held_out(0.3, 7)
