"""A private LibreOffice profile that runs no macros and fetches nothing."""

from pathlib import Path

# LibreOffice downloads a document's linked pictures while converting it, even when told to block
# links. It opens every address through one of its providers, so it is left only the local ones.
_LOCAL_PROVIDERS = {
    "file": "File",
    "vnd.libreoffice.image": "Image",
    "vnd.sun.star.expand": "Expand",
    "vnd.sun.star.extension": "Extension",
    "vnd.sun.star.hier": "Hierarchy",
    "vnd.sun.star.pkg": "Package",
    "vnd.sun.star.tdoc": "TransientDocuments",
    "vnd.sun.star.zip": "Package",
}
_PROVIDER = """<node oor:name="{scheme}" oor:op="replace">
<prop oor:name="ServiceName"><value>com.sun.star.ucb.{service}ContentProvider</value></prop>
<prop oor:name="URLTemplate"><value>{scheme}</value></prop>
<prop oor:name="Arguments"><value/></prop>
</node>"""
_SETTINGS = """<?xml version="1.0" encoding="UTF-8"?>
<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="DisableMacrosExecution"><value>true</value></prop>
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
</item>
<item oor:path="/org.openoffice.ucb.Configuration/ContentProviders/Local/SecondaryKeys">
<node oor:name="Office" oor:op="replace"><node oor:name="ProviderData">{providers}</node></node>
</item>
</oor:items>
"""


def write_profile(folder: Path) -> None:
    providers = "".join(
        _PROVIDER.format(scheme=scheme, service=service)
        for scheme, service in _LOCAL_PROVIDERS.items()
    )
    settings = folder / "user" / "registrymodifications.xcu"
    settings.parent.mkdir(parents=True)
    settings.write_text(_SETTINGS.format(providers=providers), encoding="utf-8")
