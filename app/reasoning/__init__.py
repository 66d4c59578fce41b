"""Two reasoners: our own for OWL 2 EL, on the stored arrays, and HermiT for all of OWL 2 DL."""
