"""Switches off what dependencies send home. They read these variables when first imported."""

import os

os.environ.update(
    DO_NOT_TRACK="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    ORT_DISABLE_TELEMETRY="1",
    UNSTRUCTURED_DISABLE_NOTICE="1",
)
