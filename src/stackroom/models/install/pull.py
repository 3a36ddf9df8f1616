"""`models pull`: make every role of a profile ready."""

from stackroom.core.errors import ModelError
from stackroom.core.progress import OnProgress, Progress, ignore_progress
from stackroom.core.settings import Role, Settings
from stackroom.models.convert.extra import require_converters
from stackroom.models.folder import ModelFolder
from stackroom.models.info import ModelInfo
from stackroom.models.install.steps import install
from stackroom.models.install.trainable import trainable_source
from stackroom.models.install.trials import prepare
from stackroom.models.installed import list_models
from stackroom.models.profiles import DEFAULT_PROFILE, PROFILES, Spec, choose_models

_ALWAYS_CONVERTED = ("seq2seq", "embedder", "verifier", "reranker", "image")


def pull_models(
    settings: Settings, on_progress: OnProgress = ignore_progress, *, trainable: bool | None = None
) -> tuple[ModelInfo, ...]:
    """Return the pulled profile's models, one a role."""
    folder = ModelFolder(settings.models_dir)
    # Adding one model to the profile in use must not start the download of another profile.
    profile = folder.profile_in_use(settings) if settings.models else settings.profile
    profile = profile or DEFAULT_PROFILE
    chat = choose_models(profile, settings)["chat"]
    if trainable:
        trainable_source(chat)

    roles: dict[Spec, Role] = {}
    for role, spec in choose_models(profile, settings).items():
        if not spec.url:
            roles.setdefault(spec, role)
    # Before any download. A chat model may turn out to be ready-made.
    for spec in roles:
        if spec.kind in _ALWAYS_CONVERTED and not spec.optional:
            status = folder.inspect(spec)
            if status.state != "ready" and status.pullable:
                require_converters(spec.source)
    # Local models first: they need no network, so a hub that is down does not hold them up.
    for spec in sorted(roles, key=lambda spec: spec.repo is not None):
        try:
            install(spec, folder, on_progress, trainable=trainable if spec == chat else None)
        except ModelError as error:
            if not spec.optional:
                raise ModelError(f"{error}{_alternatives(spec, roles[spec])}") from error
            folder.record_unavailable(spec, str(error))
            notice = "Going on without the optional image model; figures are found by their text."
            on_progress(Progress(f"{notice} {error}"))
    folder.record_profile(profile)
    prepare(settings, profile, on_progress)

    return tuple(info for info in list_models(settings) if info.profile == profile)


def _alternatives(spec: Spec, role: Role) -> str:
    if not spec.repo:
        return ""
    advice = f" To use a local copy instead, add --model {role}=PATH."
    if spec.source == PROFILES["standard"]["chat"]:
        advice += " For smaller models, run: stackroom models pull --profile compact"
    return advice
