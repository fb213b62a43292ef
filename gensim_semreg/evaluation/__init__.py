"""How well vectors know opposites, tell synonyms from antonyms, and solve analogies."""
