"""The second checker takes a hole for whatever is wanted of it."""

from programs import run


def test_a_hole_may_be_applied_in_a_type():
    text = """
    type Nat = zero | succ(Nat)
    type Vec(a : Type, n : Nat) = vnil : Vec(a, zero) | vcons(a, Vec(a, n)) : Vec(a, ?gap(n))
    def size(v : Vec(a, ?other(n))) : Int do 1 end
    """
    assert [each.code for each in run(text).diagnostics] == ["hole", "hole"]
