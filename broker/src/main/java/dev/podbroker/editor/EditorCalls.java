package dev.podbroker.editor;

import static java.util.Objects.requireNonNull;

import dev.podbroker.channel.Channel;
import dev.podbroker.channel.Handler;
import dev.podbroker.channel.Operation;
import dev.podbroker.identity.Caller;
import dev.podbroker.identity.User;
import java.util.Set;

/** The editor's calls from a gateway to the controller: both ends. They block. */
public record EditorCalls(Channel channel) {
    private static final Operation<Read, AppSource> READ = new Operation<>("apps.read", Read.class, AppSource.class);
    private static final Operation<Create, AppSource> CREATE =
            new Operation<>("apps.create", Create.class, AppSource.class);
    private static final Operation<Replace, AppSource> REPLACE =
            new Operation<>("apps.replace", Replace.class, AppSource.class);

    record Who(String user, Set<String> groups) {
        static Who of(Caller caller) {
            return new Who(caller.user().address(), caller.groups());
        }

        Caller asCaller() {
            return new Caller(User.of(user), groups);
        }
    }

    record Read(Who who, String name) {}

    record Create(Who who, String yaml) {}

    record Replace(Who who, String name, String yaml, String version) {}

    public static Handler<?, ?> reading(AppEditor editor) {
        return READ.handledBy(call -> editor.read(call.who().asCaller(), call.name()));
    }

    public static Handler<?, ?> creating(AppEditor editor) {
        return CREATE.handledBy(call -> editor.create(call.who().asCaller(), call.yaml()));
    }

    public static Handler<?, ?> replacing(AppEditor editor) {
        return REPLACE.handledBy(
                call -> editor.replace(call.who().asCaller(), call.name(), call.yaml(), call.version()));
    }

    public AppSource read(Caller caller, String name) {
        return call(READ, new Read(Who.of(caller), name));
    }

    public AppSource create(Caller caller, String yaml) {
        return call(CREATE, new Create(Who.of(caller), yaml));
    }

    public AppSource replace(Caller caller, String name, String yaml, String version) {
        return call(REPLACE, new Replace(Who.of(caller), name, yaml, version));
    }

    private <Q> AppSource call(Operation<Q, AppSource> operation, Q request) {
        return requireNonNull(channel.call(operation, request).block());
    }
}
