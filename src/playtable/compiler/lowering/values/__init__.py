"""Operations on values of each type. They reach the author's code only through the builder."""
