"""The papers' experiments. Only `foodwatch reproduce` imports them."""
