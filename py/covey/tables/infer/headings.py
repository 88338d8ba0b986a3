"""What a column's heading suggests. Each pattern is matched against its `heading_words`."""

import re

_THING = (
    "row|record|line|serial|seq|case|entry|obs|observation|customer|cust|client|user|member|account|acct|order"
    "|invoice|ticket|patient|subject|participant|respondent|student|employee|person|passenger|sample|item"
    "|product|store|policy|card|transaction|ref|reference|gene|s|sl|sr"
)
ID = re.compile(
    rf"(.* )?(id|ids|uuid|guid|identifier|sku|isbn|ean|upc|barcode|ssn|pmid|entrez(gene)?|code|fips)"
    rf"( \d| str| string)?|(id|fips) .*|({_THING}) ?(id|no|nr|num|number|#|key|index|idx)|row ?names?"
    r"|\w{3,}(?<=[^aeiloprumv])id|\w{3,}(nummer|nr)|seqn|matricule|identifiant|c[oó]digo|n[uú]m[eé]ro"
)
ID_IF_DISTINCT = re.compile(rf"{_THING}|#|no|nr|n°|number|key|idx|index|name|unnamed \d+|level 0|column 1")
POSTCODE = re.compile(
    r"(.* )?(zip\d?|zip ?code|code postal|postleitzahl|mobile|tel|post ?code|postal( ?code)?|plz"
    r"|pin ?code|cep|(tele)?phone|fax)( no| number)?"
)
CLASS = re.compile(r"(.* )?(class|label|cluster)( id| label| no| number)?|target|labels|classes|clusters")
CLASS_IF_FEW = re.compile(
    r"(class|label|cluster|target) (?!size|count)\w+"
    r"|species|cultivar|variety|group|category|segment|type|outcome|diagnosis|truth"
)
TIME = re.compile(
    r"(.* )?(date|datetime|timestamp|time|dob|created|updated|day|month|period)( .*)?|.* (at|on)"
)
DATE = re.compile(r"\b(date|datetime|timestamp|dob|epoch|birthday|fecha)\b|datum\b")
EVENT = re.compile(
    r"(.* )?(joined|born|hired|signed up|sign ?up|registered|opened|closed|created|updated|since|expiry"
    r"|expires|due|start|end|started|ended|shipped|ordered|last (seen|visit|login|order|purchase)|day|data)"
)
MEASURE = re.compile(
    r"[xyzt]\d?|(.* )?(value|age|dose|depth|height|weight|length|width|size|distance|score|count|price|income"
    r"|amount|temperature|temp|time|hours|days|years|level|rating"
    r"|direction|angle|bearing|speed|revenue|gdp)( .*)?|[a-d]|[vf] ?\d+"
)
PERSON = {"subject", "subj", "patient", "participant", "respondent"}
CHROMOSOME = re.compile(r"chr|(# )?chrom|chromosome|seqnames")
POSITION = re.compile(rf"{CHROMOSOME.pattern}|(chrom )?(start|end)|stop|pos(ition)?|length|width|strand")
NAME = re.compile(r"(.* )?(name|names|label|title|symbol)|gene|sample|country|city|state")
REPEATING_NAME = re.compile(r"(.* )?(name|symbol)s?|gene|protein|sample")
PICTURE_NAME = re.compile(r"(.* )?(image|img|picture|photo|thumbnail|portrait|avatar|icon|logo|poster)( .*)?")
YEAR = {"year", "yr", "jahr", "année", "año"}


def names_a_measure(words: str) -> bool:
    return len(words) > 2 and bool(MEASURE.fullmatch(words)) and not ID.fullmatch(words)
