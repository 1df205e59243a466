"""Maps of a site: its areas, its pages or an automaton's states, and the moves between them."""
