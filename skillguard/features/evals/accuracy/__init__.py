"""The offline estimate of faithfulness and completeness: no model, only the text."""
