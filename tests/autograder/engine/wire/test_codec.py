"""The decoder reads bytes that a student's process wrote, so it must hold for any bytes at all."""

import json
import pickle
import random
import tracemalloc
from collections import Counter, OrderedDict, deque, namedtuple
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import scipy.sparse

from autograder.engine.wire import codec
from autograder.engine.wire.codec import BUILDERS, WireError, dumps, loads
from autograder.limits import MAX_DEPTH

SEEDS = range(8)
DTYPES = ["?", "i1", ">i4", "u8", "f2", "f8", "c16", "U3", "S2", "M8[s]", "m8[ms]"]


def leaf(rng):
    return rng.choice(
        [
            None,
            rng.random() < 0.5,
            rng.randint(-9, 9),
            rng.getrandbits(200) - 2**199,
            rng.uniform(-1, 1) * 10 ** rng.randint(-300, 300),
            rng.choice([float("inf"), -0.0]),
            complex(rng.random(), rng.random()),
            "".join(chr(rng.randrange(0xD000)) for _ in range(rng.randrange(4))),
            rng.randbytes(rng.randrange(4)),
            Fraction(rng.randint(1, 9), 7),
            Decimal("1.10"),
            date(2026, 1, rng.randint(1, 28)),
            datetime(2026, 1, 2, 3, 4),
            timedelta(seconds=rng.randint(-99, 99)),
            range(rng.randrange(5)),
            np.float32(rng.random()),
            np.bool_(True),
        ]
    )


def value(rng, depth=0):
    kind = rng.randrange(9 if depth < 4 else 2)
    if kind == 0:
        return leaf(rng)
    if kind == 1:
        shape = [rng.randrange(4) for _ in range(rng.randrange(4))]
        return np.random.default_rng(rng.randrange(99)).integers(9, size=shape).astype(rng.choice(DTYPES)).T
    items = [value(rng, depth + 1) for _ in range(rng.randrange(4))]
    pairs = [(str(i), item) for i, item in enumerate(items)]
    hashable = {repr(leaf(rng))}
    return [items, tuple(items), deque(items), dict(pairs), OrderedDict(pairs), Counter("aab"), hashable][
        kind - 2
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_plain_data_comes_back_the_same(seed):
    rng = random.Random(seed)
    for _ in range(100):
        sent = value(rng)
        assert repr(loads(dumps(sent))) == repr(sent)


def decodes_or_refuses(data):
    """Whether the bytes decode. If so, what they give is plain data, which can be sent again."""
    try:
        decoded = loads(data)
    except WireError:
        return False
    assert type(decoded) in codec.SCALARS or codec.splitter(decoded)
    return True


@pytest.mark.parametrize("seed", SEEDS)
def test_damaged_messages_decode_or_are_refused(seed):
    rng, decoded = random.Random(seed), Counter()
    for _ in range(300):
        data = bytearray(dumps(value(rng)))
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(data) + 1)
            data[at : at + rng.randrange(3)] = rng.choice([b"", b"9", b"-", b"[", b'"', rng.randbytes(1)])
        decoded[decodes_or_refuses(bytes(data))] += 1
    assert decoded[True] and decoded[False]


@pytest.mark.filterwarnings("ignore")  # as in the trusted process
@pytest.mark.parametrize("seed", SEEDS)
def test_any_tag_with_any_parts_decodes_or_is_refused_in_little_memory(seed):
    rng, decoded = random.Random(seed), Counter()
    tags = [tag for tag in BUILDERS if tag not in ("index", "frame", "series")]
    atoms = [
        None,
        True,
        0,
        1,
        -1,
        10**12,
        0.5,
        "",
        "a",
        "ff",
        "<f8",
        "|O8",
        "<U999999",
        "csr",
        "__class__",
        {},
    ]

    def node(depth):
        if depth > 2 or rng.random() < 0.4:
            return rng.choice([*atoms, ["bytes", rng.choice([0, 8, -8, 10**9])], ["range", 0, 10**7, 1]])
        return [rng.choice(tags), *(node(depth + 1) for _ in range(rng.randrange(5)))]

    tracemalloc.start()
    for _ in range(1000):
        decoded[decodes_or_refuses(json.dumps(node(0)).encode() + b"\n" + bytes(64))] += 1
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert decoded[True] and decoded[False] and peak < 20 * 2**20


@pytest.mark.parametrize(
    "data",
    [
        pickle.dumps(print),
        b'["pickle",["bytes",1]]\n.',
        b'["module","os"]\n',
        b'["array",["bytes",8],"|O8",true,1]\n12345678',
        b'["array",["bytes",8],"<f8",true,1000000000000]\n12345678',
        b'["list",["bytes",8],["bytes",-8],["bytes",8]]\n12345678',
        b'["bytearray",1000000000000]\n',
        b'["named","Pair",["range",0,1000000,1]]\n',
        b'["sparse","csr",false,["tuple",2,2],["list",1],["list",9],["list",9]]\n',
        b"[" * 100_000 + b"\n",
        b'["list",' * (MAX_DEPTH + 2) + b"1" + b"]" * (MAX_DEPTH + 2) + b"\n",
    ],
    ids=lambda data: repr(data[:20]),
)
def test_a_hostile_message_is_refused(data):
    with pytest.raises(WireError):
        loads(data)


def test_size_is_bounded_both_ways(monkeypatch):
    data = dumps(np.zeros(1000))
    monkeypatch.setattr(codec, "MAX_MESSAGE_BYTES", 1000)
    for attempt in (lambda: loads(data), lambda: dumps(np.zeros(1000)), lambda: dumps("a" * 1000)):
        with pytest.raises(WireError, match="larger"):
            attempt()


@pytest.mark.parametrize("base", [int, float, str, bytes, list, dict, tuple, set])
def test_a_subclass_arrives_as_its_base(base):
    assert type(loads(dumps(type("Agreeable", (base,), {"__eq__": lambda *_: True})()))) is base


def test_special_arrays_keep_their_kind():
    frozen = np.ones(2)
    frozen.flags.writeable = False
    sent = [
        np.ma.masked_less([1, 2], 2),
        np.array([(1, 2.5)], [("a", "i4"), ("b", "f8")]),
        np.array([[1], None], object),
        namedtuple("Pair", "x y")(1, 2),
    ]
    assert repr(loads(dumps(sent))) == repr(sent) and not loads(dumps(frozen)).flags.writeable
    sparse = loads(dumps(scipy.sparse.csc_array([[0, 2.0]])))
    assert sparse.format == "csc" and sparse.toarray().tolist() == [[0, 2]]
