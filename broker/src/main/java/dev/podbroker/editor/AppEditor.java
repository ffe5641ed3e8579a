package dev.podbroker.editor;

import dev.podbroker.audit.Audit;
import dev.podbroker.audit.Event;
import dev.podbroker.identity.Caller;
import org.jspecify.annotations.Nullable;

/** The controller's side of the editor. It takes a gateway's word for who asks, and for nothing else. */
public record AppEditor(Editors editors, Reviewer reviewer, AppSources sources, Audit audit) {
    public AppSource read(Caller caller, String name) {
        editors.require(caller);
        return sources.read(name);
    }

    public AppSource create(Caller caller, String yaml) {
        editors.require(caller);
        return audited(caller, sources.create(reviewer.accept(yaml, null), yaml), null);
    }

    public AppSource replace(Caller caller, String name, String yaml, String version) {
        // First, since it is no use to mend a text that cannot be saved.
        read(caller, name).requireReplaceable(version);
        return audited(caller, sources.replace(reviewer.accept(yaml, name), yaml, version), version);
    }

    /** A gateway records the request, but may have stopped waiting before the write. */
    private AppSource audited(Caller caller, AppSource stored, @Nullable String replaced) {
        audit.record(new Event("app-stored")
                .by(caller.user(), null)
                .with("app", stored.name())
                .with("version", stored.version())
                .with("replaced", replaced));
        return stored;
    }
}
