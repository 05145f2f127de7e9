"""How public functions meet their callers: checks, dispatch, messages and progress."""
