"""The methods of published papers, one package for each."""
