"""A second look at an error, once checking has failed.

`guesses` says what may have been meant, and `trials` checks the item again as each guess would have it, so that a
replacement is offered only if it clears the error. `causes` names mistakes that lie away from where they show.
"""
