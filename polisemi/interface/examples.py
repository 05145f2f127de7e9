"""What to say to someone who asks for an R package's example data by its name."""

_OWNERS = {
    "quanteda.textmodels": "irishbudget2010 dailnoconf1991 EPcoaldebate moviereviews",
    "quanteda.textstats": "wordlists",
    "quanteda": "ukimmig2010 sampletext lbgexample LSD2015",
    "quanteda.sentiment": "AFINN ANEW HuLiu LoughranMcDonald NRC Rauh geninqposneg sentiws vader",
    "LSX": "ideology sentiment russianprotests",
    "newsmap": "newsmap",
    "nsyllable": "syllables",
    "keyATM": "bills",
    "stm": "gadarian gadarianFit poliblog5k",
}


def how_to_load(name: str) -> str | None:
    """Return advice if a name looks like that of a data set."""
    parts = set(name.split("_"))
    owner = next((package for package, own in _OWNERS.items() if parts & {*own.split()}), None)
    if "data" not in parts and owner != "stm":
        return None
    return (
        f'it is an R package\'s data, which r_data("{name}", "{owner or "its package"}") loads '
        "through R. Without R, pass the path of the package's folder or archive instead"
    )
