"""First-order natural deduction whose rules are not all as its manual gives them."""
