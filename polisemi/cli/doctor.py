"""`polisemi doctor`."""

_MARGIN = 20


def doctor() -> None:
    """Report the local R, its packages and rpy2, and how to fix what is missing.

    Also says which rng= repeats the fits of the local seededlda. R is optional, so the exit
    status is 0 whatever is found.
    """
    from polisemi.r.diagnosis import diagnose

    for finding in diagnose():
        print(f"{finding.subject:{_MARGIN}}{finding.found}", flush=True)
        if finding.fix:
            print(f"{'':{_MARGIN}}-> {finding.fix}", flush=True)
