"""What the service and its client both ask of a token."""


def fits_a_header(token: str) -> bool:
    return token.isascii() and token.isprintable()
