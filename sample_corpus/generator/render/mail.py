"""A mail with a PDF attached."""

from email.message import EmailMessage
from email.policy import SMTP

from ..model import FICTION_NOTICE, Mail
from . import pdf


def render(mail: Mail) -> bytes:
    message = EmailMessage(SMTP)
    message["From"] = mail.sender
    message["To"] = mail.to
    message["Cc"] = mail.cc
    message["Date"] = mail.sent
    message["Subject"] = mail.subject
    message["Message-ID"] = f"<{mail.sent:%Y%m%d%H%M}@mail.example>"
    message["Comments"] = FICTION_NOTICE
    message.set_content(mail.body, cte="quoted-printable")
    message.add_attachment(
        pdf.render(mail.attachment), "application", "pdf", filename=mail.attachment_name
    )
    message.set_boundary("part-boundary")  # Random unless set.
    return message.as_bytes()
