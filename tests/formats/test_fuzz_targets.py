"""A short seeded run of the fuzzer's targets, without the fuzzer."""

from random import Random

import pytest

from ontocarve.owl.errors import InputError
from tests.formats.fuzz_targets import TARGETS


@pytest.mark.parametrize("name", TARGETS)
def test_a_spliced_file_is_read_or_refused(name):
    parse, samples = TARGETS[name]()
    random = Random(name)
    parse(samples[0])
    for _ in range(150):
        sample, donor = random.choice(samples), random.choice(samples)
        cut, taken = random.randrange(len(sample)), random.randrange(len(donor))
        try:
            parse(
                sample[:cut]
                + donor[taken : taken + random.randrange(20)]
                + sample[cut + random.randrange(20) :]
            )
        except InputError as error:
            assert error.code and error.detail
