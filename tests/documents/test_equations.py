import re

import pytest
import reportlab.pdfbase.pdfmetrics  # noqa: F401 (it registers the codec "symbol")

from stackroom.documents.symbols import as_drawn
from tests.documents.reading import text_of
from tests.documents.writing import open_document, word_body

# Office's markup with bare text for its runs, MathML, and the reading of both.
EQUATIONS = [
    (
        "<f><num>a+b</num><den>2c</den></f>",
        "<mfrac><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mi>2c</mi></mfrac>",
        "(a+b)/(2c)",
    ),
    (
        "<f><num>1</num><den>2</den></f>m<sSup><e>v</e><sup>2</sup></sSup>",
        "<mfrac><mn>1</mn><mn>2</mn></mfrac><mi>m</mi><msup><mi>v</mi><mn>2</mn></msup>",
        "(1/2)mv^2",
    ),
    ("3<f><num>1</num><den>2</den></f>", "<mn>3</mn><mfrac><mn>1</mn><mn>2</mn></mfrac>", "3 1/2"),
    ("<rad><deg></deg><e>2gh</e></rad>", "<msqrt><mn>2</mn><mi>g</mi><mi>h</mi></msqrt>", "√(2gh)"),
    ("<rad><deg>3</deg><e>x</e></rad>", "<mroot><mi>x</mi><mn>3</mn></mroot>", "(x)^(1/3)"),
    (
        "<sSup><e><d><e>1+r</e></d></e><sup>n-1</sup></sSup>",
        "<msup><mfenced><mi>1+r</mi></mfenced><mi>n-1</mi></msup>",
        "(1+r)^(n-1)",
    ),
    (
        "<sSubSup><e>x</e><sub>1</sub><sup>2</sup></sSubSup>5",
        "<msubsup><mi>x</mi><mn>1</mn><mn>2</mn></msubsup><mn>5</mn>",
        "x_1^2 5",
    ),
]


def with_runs(office, run):
    return re.sub(r"(?<![^>])[^<>]+(?![^<])", lambda text: run.format(text[0]), office)


@pytest.mark.parametrize(("office", "mathml", "said"), EQUATIONS)
def test_an_equation_reads_alike_in_every_format(read, office, mathml, said):
    groups = re.sub(r"<(\w+)>", r"{\\m\1 ", with_runs(office, "<r>{}</r>"))
    math = f"<math><semantics><mrow>{mathml}</mrow><annotation>x</annotation></semantics></math>"
    files = {
        "a.docx": word_body(
            f"<p><r><t>So </t></r><oMath>{with_runs(office, '<r><t>{}</t></r>')}</oMath></p>"
        ),
        "a.rtf": r"{\rtf1 So {\mmath{\*\moMath " + re.sub(r"</\w+>", "}", groups) + "}}}",
        "a.html": f"<p>So {math}</p>",
        "a.odt": open_document(
            '<p>So <d:frame><d:object href="./E"/></d:frame></p>', **{"E/content.xml": math}
        ),
    }
    assert {name: text_of(read(name, file)) for name, file in files.items()} == dict.fromkeys(
        files, f"So {said}"
    )


def test_a_sum_keeps_its_sign_and_limits(read):
    parts = with_runs("<sub>i=1</sub><sup>n</sup><e>i+1</e>", "<r><t>{}</t></r>")
    body = f'<p><oMath><nary><naryPr><chr val="∑"/></naryPr>{parts}</nary></oMath></p>'
    assert text_of(read("a.docx", word_body(body))) == "∑_(i=1)^n (i+1)"


def test_the_symbol_font_agrees_with_another_implementation():
    signs = "αβγδεθλπστφχψωΓΘΛΠΣΦΨ≤≥±×÷≠≈∞°√∑∫→←−"
    assert as_drawn(signs.encode("symbol").decode("latin-1"), "Symbol") == signs


def test_a_symbol_field_is_its_sign(read):
    code = r'SYMBOL 109 \f "Symbol" \s 10'
    field = (
        f'<fldChar fldCharType="begin"/><instrText>{code}</instrText><fldChar fldCharType="end"/>'
    )
    rtf = r"{\rtf1 5 {\field{\*\fldinst " + code.replace("\\", "\\\\") + r"}{\fldrslt}}g}"
    assert text_of(read("a.docx", word_body(f"<p><r><t>5 </t>{field}<t>g</t></r></p>"))) == "5 μg"
    assert text_of(read("a.rtf", rtf)) == "5 μg"
