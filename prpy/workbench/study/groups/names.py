"""What a column's name and the spelling of its values say about groups of rows."""

import re
import unicodedata
from collections.abc import Sequence
from enum import IntEnum
from string import ascii_lowercase

from prpy.workbench.study.tables.column_names import names_image


class Level(IntEnum):
    """From what may span several classes down to what is numbered anew in every dish."""

    SOURCE = 0
    VESSEL = 1
    POSITION = 2


_SUFFIX = r"(e?s)?( ?(name|id|identifier|number|num|nr|no|code|barcode|index|idx|label))?$"
_WORDS = {  # those after ^ must be the whole name: 'gene exp' and 'visual field' are no groups
    Level.SOURCE: "patient|subject|subj|donor|participant|volunteer|batch|plate|session|experiment|"
    "run|litter|clutch|hospital|^(person|individual|exp|lot|dam|block|clinic)|proband|spender|"
    "paciente|paziente|sujet|sujeto|donneur|donante|versuch|experimento|platte|placa|lote|wurf",
    Level.VESSEL: "dish|flask|slide|coverslip|cage|tank|aquarium|vial|chamber|animal|mouse|embryo|"
    "organoid|specimen|sample|^(pen|pot|plot|plant|rat|rabbit|pig|fish|biopsy|colony|nest|hive|"
    "brood|herd|flock|tray|chip|tube|jar|bottle|beaker|reactor|prep)|schale|petrischale|"
    "kafig|kaefig|maus|souris|boite|echantillon|jaula|raton|muestra|gabbia|campione|gaiola|amostra",
    Level.POSITION: "well|replicate|(^|(metadata|imaging|study|trial|field) )site|movie|video|"
    "recording|^((bio ?)?rep|field)|bild|pocillo",
}
_UNSPACED = {  # scripts whose words no space sets apart
    Level.SOURCE: "患者|病人|受试者|被験者|供体|批次|ドナー|환자|пациент|донор|партия",
    Level.VESSEL: "培养皿|培養皿|笼|籠|小鼠|大鼠|动物|样本|样品|マウス|ケージ|чашка|мышь|образец",
    Level.POSITION: "视野|視野|图像|画像|лунка",
}
_GROUP = {
    level: re.compile(rf"\b({_WORDS[level]}){_SUFFIX}|({_UNSPACED[level]})(编号|番号|号| ?id)?$")
    for level in Level
}
_CLASS_DETAIL = re.compile(
    r"\b((sub ?)?(class|type|category|species)|subgroup|^label|treatment|condition|diagnosis|"
    r"status|phenotype|dos(e|is|age)|conc|concentration|level|grade|stage|phase|severity|score|age|"
    r"sex|gender|note|comment|remark|description|count|number of|per|"
    r"outcome)(e?s)?\b|^(n|num|no) "
)
_FACTOR = re.compile(
    r"\b(line|genotype|strain|variety|drug|compound|tissue|channel|time( ?point)?|hour|week|year|"
    r"visit)s?\b"
)
_DAY = re.compile(r"\b(date|day|datum|fecha)\b|日期")
_QUANTITY = re.compile(
    r"\d ?([munpμ ](m|g|l|mol)(/\w+)?|%|h|hrs?|hours?|min|days?|weeks?|years?|yrs?|gy|°c?)$"
    r"|^[<>≤≥(\[]|^-?\d+[.,]\d+$|\d\+$"
)
MANY = 10  # values: a factor of a design seldom has more
_MOST = 0.8


def _words(name: str) -> str:
    """In lower case, without digits, and Latin letters without their accents."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    plain = re.sub(r"(?<=[a-z])[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced))
    return " ".join(re.findall(r"[^\W\d_]+", unicodedata.normalize("NFC", plain)))


def group_level(name: str) -> Level | None:
    """The kind of group that a name suggests, if any."""
    text = _words(name)
    if re.search(r"\b(per|number of)\b|^(n|num) ", text):
        return None
    if names_image(name):
        return Level.POSITION
    return next((level for level in Level if _GROUP[level].search(text)), None)


def names_group(name: str) -> bool:
    """Whether the name suggests a group of rows, such as an image, a dish or a patient."""
    return group_level(name) is not None


def names_class_detail(name: str) -> bool:
    """Whether it suggests a finer class, a covariate or a remark, which is never a group."""
    return bool(_CLASS_DETAIL.search(_words(name)))


def names_factor(name: str) -> bool:
    """Whether it suggests a factor, such as a cell line: a group only if nested in the classes."""
    return bool(_FACTOR.search(_words(name)))


def names_day(name: str) -> bool:
    return bool(_DAY.search(_words(name)))


def is_date(value: str) -> bool:
    return bool(re.fullmatch(r"\d{1,4}([-./])\d\d?\1\d{1,4}|20\d\d[01]\d[0-3]\d", value))


def is_piece_of_date(value: str) -> bool:
    """Whether it is a year and month, or a day with a part of its time: the day is the group."""
    return bool(re.fullmatch(r"(19|20)\d\d(-[01]\d(-\d\d[ T].*)?)?", value))


def are_quantities(values: Sequence[str]) -> bool:
    """Whether at least half are like '10 µM', '0.5' or '>65'."""
    texts = [unicodedata.normalize("NFKC", value).casefold() for value in values]
    return 2 * sum(bool(_QUANTITY.search(text)) for text in texts) >= len(texts)


def are_sentences(values: Sequence[str]) -> bool:
    return 2 * sum(len(re.findall(r"[^\W\d_]+ ", value)) >= 3 for value in values) >= len(values)


def are_serial(values: Sequence[str]) -> bool:
    """Whether these distinct values differ mostly in their digits, as 'K1', 'K2' and dates do."""
    numbered = [value for value in values if re.search(r"\d", value)]
    return len(numbered) >= _MOST * len(values) and 2 * len({*map(_words, numbered)}) <= len(values)


def are_consecutive(values: Sequence[str]) -> bool:
    """Whether they count up with few gaps, as 'B1', 'B2' and 'B4' do, but not 'T0' and 'T24'."""
    numbers = [int(digits[-1][-9:]) for one in values if (digits := re.findall(r"\d+", one))]
    is_one_series = len({*map(_words, values)}) == 1 and len(numbers) == len(values)
    return is_one_series and max(numbers) - min(numbers) < 2 * len(values)


def are_first_letters(values: Sequence[str]) -> bool:
    return len(values) > 2 and {*map(str.lower, values)} == set(ascii_lowercase[: len(values)])


def shared_word(values: Sequence[str]) -> str:
    """The word before the final number of most values, such as 'dish' of 'ctl_dish2'; or ''."""
    last = [_words(value).rpartition(" ")[2] * value[-1:].isdigit() for value in values]
    word = max(dict.fromkeys(last), key=last.count)
    return word if last.count(word) >= _MOST * len(last) else ""
