"""The protocol's side: what is open, when to check it, and the answers to requests."""

import asyncio
import os

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from skillguard.core.finding import Finding
from skillguard.core.problems import CannotRun
from skillguard.lsp import findings, frontmatter
from skillguard.lsp.buffer import Buffer
from skillguard.lsp.project import Project, root_of
from skillguard.version import VERSION
from skillguard.workspace.scope import relative_to
from skillguard.workspace.workspace import Workspace

_KEYSTROKE_SECONDS = 0.01
_PAUSE_SECONDS = 0.5


class Server(LanguageServer):
    def __init__(self) -> None:
        super().__init__("skillguard", VERSION, types.TextDocumentSyncKind.Full)
        self.buffers: dict[str, Buffer] = {}
        self._projects: dict[str, Project] = {}
        self._found: dict[tuple[str, bool], list[Finding]] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def note_text(self, uri: str) -> None:
        if not (file := to_fs_path(uri)):
            return
        file = os.path.join(os.path.realpath(os.path.dirname(file)), os.path.basename(file))
        root = self.buffers[uri].root if uri in self.buffers else root_of(file)
        text = self.workspace.get_text_document(uri).source
        codec = self.workspace.position_codec
        self.buffers[uri] = Buffer(uri, root, relative_to(root, file), text, codec)
        self.check_soon(uri)

    def forget(self, uri: str) -> None:
        self.buffers.pop(uri, None)
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))
        self.check_soon()

    def reread_disk(self) -> None:
        self._projects.clear()
        self.check_soon()

    def check_soon(self, edited: str | None = None) -> None:
        """A burst of keystrokes is checked once. Other files may depend on it, but can wait."""
        self._found.clear()
        while self._timers:
            self._timers.popitem()[1].cancel()
        for uri in self.buffers:
            delay = _KEYSTROKE_SECONDS if uri == edited else _PAUSE_SECONDS
            self._timers[uri] = asyncio.get_running_loop().call_later(delay, self._publish, uri)

    def findings_in(self, buffer: Buffer, fixes: bool = False) -> list[Finding]:
        """Some fixes need every skill read, so they wait until the editor asks for them."""
        if (buffer.uri, fixes) not in self._found:
            found = self._project(buffer).findings(buffer.path, self._unsaved(buffer), fixes)
            self._found[buffer.uri, fixes] = found
        return self._found[buffer.uri, fixes]

    def workspace_of(self, buffer: Buffer) -> Workspace | None:
        """None while the settings are broken, which a diagnostic says."""
        try:
            return self._project(buffer).workspace(buffer.path, self._unsaved(buffer))
        except CannotRun:
            return None

    def _publish(self, uri: str) -> None:
        buffer = self.buffers[uri]
        shown = [findings.diagnostic(buffer, each) for each in self.findings_in(buffer)]
        version = self.workspace.get_text_document(uri).version
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, shown, version))

    def _project(self, buffer: Buffer) -> Project:
        if buffer.root not in self._projects:
            self._projects[buffer.root] = Project(buffer.root)
        return self._projects[buffer.root]

    def _unsaved(self, buffer: Buffer) -> dict[str, str]:
        return {each.path: each.text for each in self.buffers.values() if each.root == buffer.root}


server = Server()


@server.feature(types.INITIALIZED)
def _watch_the_disk(params: types.InitializedParams) -> None:
    workspace = server.client_capabilities.workspace
    watching = workspace and workspace.did_change_watched_files
    if watching and watching.dynamic_registration:
        options = types.DidChangeWatchedFilesRegistrationOptions([types.FileSystemWatcher("**/*")])
        method = types.WORKSPACE_DID_CHANGE_WATCHED_FILES
        server.client_register_capability(
            types.RegistrationParams([types.Registration("disk", method, options)])
        )


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: types.DidOpenTextDocumentParams) -> None:
    server.reread_disk()
    server.note_text(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: types.DidChangeTextDocumentParams) -> None:
    server.note_text(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: types.DidCloseTextDocumentParams) -> None:
    server.forget(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _saved(params: types.DidSaveTextDocumentParams) -> None:
    server.reread_disk()


@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _disk_changed(params: types.DidChangeWatchedFilesParams) -> None:
    server.reread_disk()


@server.feature(
    types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
)
def _quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
    if not (buffer := server.buffers.get(params.text_document.uri)):
        return []
    workspace = server.client_capabilities.workspace
    operations = (
        workspace and workspace.workspace_edit and workspace.workspace_edit.resource_operations
    )
    can_move = types.ResourceOperationKind.Rename in (operations or ())
    first, last = params.range.start.line + 1, params.range.end.line + 1

    def is_here(finding: Finding) -> bool:
        span = buffer.span_of(finding)
        return span.line <= last and first <= span.end_line

    if not any(map(is_here, server.findings_in(buffer))):
        return []
    here = filter(is_here, server.findings_in(buffer, fixes=True))
    actions = [findings.quick_fix(buffer, finding, can_move) for finding in here]
    return [action for action in actions if action]


@server.feature(types.TEXT_DOCUMENT_HOVER)
def _hover(params: types.HoverParams) -> types.Hover | None:
    if not (buffer := server.buffers.get(params.text_document.uri)):
        return None
    rules = [
        finding.rule
        for finding in server.findings_in(buffer)
        if (place := buffer.range_of(buffer.span_of(finding))).start <= params.position <= place.end
    ]
    parts = [findings.explanation(rule) for rule in dict.fromkeys(rules)]
    workspace = server.workspace_of(buffer)
    if workspace and workspace.owner(buffer.path) == buffer.path:
        field = frontmatter.field_at(buffer, workspace.skill(buffer.path), params.position)
        parts += [field] if field else []
    text = "\n\n---\n\n".join(parts)
    return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text)) if text else None


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(["/", "`", "$"]))
def _complete(params: types.CompletionParams) -> list[types.CompletionItem]:
    buffer = server.buffers.get(params.text_document.uri)
    workspace = buffer and server.workspace_of(buffer)
    return (
        frontmatter.completions(buffer, workspace, params.position) if buffer and workspace else []
    )
