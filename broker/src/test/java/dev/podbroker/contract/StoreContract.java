package dev.podbroker.contract;

import static dev.podbroker.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.AppStatus;
import dev.podbroker.crds.UserSpec;
import dev.podbroker.session.Session;
import dev.podbroker.store.Json;
import dev.podbroker.store.Revision;
import dev.podbroker.store.Revisions;
import dev.podbroker.store.Shelf;
import dev.podbroker.store.StaleWriteException;
import dev.podbroker.store.Stored;
import dev.podbroker.store.Subscription;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** The part of {@link BackendContract} that is about what the store holds besides sessions. */
public abstract class StoreContract extends ShelfContract {
    @Test
    void isSyncedAndHasItsKeysOnceReady() {
        assertThat(backend().store().synced()).isTrue();
        assertThat(backend().instances().synced()).isTrue();
        assertThat(backend().keys().keys().instanceSecret("a", "b"))
                .isEqualTo(backend().keys().keys().instanceSecret("a", "b"))
                .isNotEqualTo(backend().keys().keys().instanceSecret("a", "c"));
    }

    @Test
    void keepsUsers() {
        Shelf<UserSpec, Void> users = backend().store().users();
        UserSpec spec = new UserSpec();
        spec.user = "zoë@example.com";
        spec.groups = List.of("science");
        String name = unique("user");

        users.updateSpec(users.create(name, spec), edited -> edited.groups = List.of("ml"));

        UserSpec read = users.fetch(name).orElseThrow().spec();
        assertThat(read.user).isEqualTo("zoë@example.com");
        assertThat(read.groups).containsExactly("ml");
    }

    @Test
    void followsAnAppThatIsAddedChangedRemovedAndAddedAgain() throws Exception {
        Shelf<AppSpec, AppStatus> apps = backend().store().apps();
        String name = newAppName();
        AppSpec spec = servingHomeAfter("true");
        AtomicReference<String> heard = new AtomicReference<>("");
        Subscription watch = apps.watch(changed -> {
            if (changed.equals(name)) {
                heard.set(apps.get(name).map(app -> app.spec().displayName).orElse("gone"));
            }
        });
        try (watch) {
            spec.displayName = "First";
            putApp(name, spec);
            eventually().until(() -> heard.get().equals("First"));
            Stored<AppSpec, AppStatus> first = apps.get(name).orElseThrow();
            assertThat(first.generation()).isEqualTo(1);
            assertThat(Session.parseTime(first.metadata().getCreationTimestamp()))
                    .isPresent();
            AppStatus status = new AppStatus();
            status.observedGeneration = 1L;
            assertThat(apps.updateStatus(first, status).generation()).isEqualTo(1);
            assertThatThrownBy(() -> apps.updateStatus(first, new AppStatus())).isInstanceOf(StaleWriteException.class);

            spec.displayName = "Second";
            putApp(name, spec);
            eventually().until(() -> heard.get().equals("Second"));
            Stored<AppSpec, AppStatus> second = apps.get(name).orElseThrow();
            assertThat(second.generation()).isEqualTo(2);
            assertThat(second.status().observedGeneration).isEqualTo(1);
            assertThat(second.metadata().getUid()).isEqualTo(first.metadata().getUid());

            removeApp(name);
            eventually().until(() -> heard.get().equals("gone"));
            assertThatThrownBy(() -> apps.updateStatus(second, status)).isInstanceOf(StaleWriteException.class);

            putApp(name, spec);
            eventually().until(() -> heard.get().equals("Second"));
            Stored<AppSpec, AppStatus> again = apps.get(name).orElseThrow();
            assertThat(again.metadata().getUid()).isNotEqualTo(first.metadata().getUid());
            assertThat(again.status()).isNull();
        }
    }

    @Test
    void aRevisionKeepsItsContentAndOnlyItsNumberCanChange() throws Exception {
        AppSpec spec = servingHomeAfter("echo première");
        var app = backend().store().apps().get(addApp(spec)).orElseThrow();
        Revisions revisions = backend().store().revisions();
        Revision first = new Revision("aaaaaaaaaa", 1, Instant.EPOCH, spec);
        Revision second = new Revision("bbbbbbbbbb", 2, Instant.EPOCH, servingHomeAfter("echo second"));
        revisions.save(app, first);
        revisions.save(app, second);

        revisions.save(app, new Revision(first.id(), 3, Instant.EPOCH, second.spec()));

        List<Revision> stored = revisions.of(app.name());
        assertThat(stored).map(each -> each.number() + " " + each.id()).containsExactly("2 bbbbbbbbbb", "3 aaaaaaaaaa");
        assertThat(Json.tree(stored.get(1).spec())).isEqualTo(Json.tree(spec));
        assertThat(revisions.of(newAppName())).isEmpty();

        revisions.delete(app.name(), second);
        revisions.delete(app.name(), second);
        assertThat(revisions.of(app.name())).map(Revision::id).containsExactly(first.id());
    }
}
