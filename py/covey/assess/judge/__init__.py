"""The one judge: a survey of the table, the evidence for any clustering, and the rule that chooses."""
