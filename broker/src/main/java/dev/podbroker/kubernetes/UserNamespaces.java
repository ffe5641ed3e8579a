package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Cause;
import dev.podbroker.identity.User;
import dev.podbroker.session.StartException;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;

/** Users' namespaces. None is ever deleted, and a stranger's is never taken over. */
public final class UserNamespaces {
    private final KubernetesClient client;
    private final SessionObjects objects;

    public UserNamespaces(KubernetesClient client, SessionObjects objects) {
        this.client = client;
        this.objects = objects;
    }

    /**
     * Creates the namespace, or reads it live and makes sure that it is this user's.
     *
     * @throws StartException if it is not, or is being deleted
     */
    public void ensure(User user) {
        Namespace live = client.namespaces().withName(Names.namespace(user)).get();
        if (live == null) {
            client.resource(objects.namespace(user)).create();
        } else {
            check(live, user);
        }
    }

    /** As {@link #ensure}, in one call less for a namespace that does not exist. */
    void ensureNew(User user) {
        try {
            client.resource(objects.namespace(user)).create();
        } catch (KubernetesClientException e) {
            // A policy may refuse a creation before the name is found to be taken.
            boolean refused = e.getCode() >= 400 && e.getCode() < 500;
            Namespace live = refused
                    ? client.namespaces().withName(Names.namespace(user)).get()
                    : null;
            if (live == null) {
                throw e;
            }
            check(live, user);
        }
    }

    /** As {@link #ensure}, for a namespace that already holds a pod. */
    public void verify(User user) {
        check(client.namespaces().withName(Names.namespace(user)).require(), user);
    }

    private void check(Namespace live, User user) {
        String name = live.getMetadata().getName();
        String owner = requireNonNullElse(Names.annotation(live, Names.USER_ANNOTATION), "");
        String broker = requireNonNullElse(Names.label(live, Names.BROKER_LABEL), objects.broker());
        if (User.parse(owner).filter(user::succeeds).isEmpty() || !broker.equals(objects.broker())) {
            throw StartException.forGood(new Cause(
                    "NamespaceTaken",
                    "The namespace " + name + " exists, and is not marked as yours with this broker. An admin should"
                            + " check its annotation " + Names.USER_ANNOTATION + " and label " + Names.BROKER_LABEL
                            + "."));
        }
        requireNotDeleted(live);
    }

    static void requireNotDeleted(Namespace live) {
        if (live.getMetadata().getDeletionTimestamp() != null) {
            throw StartException.forNow(new Cause(
                    "WaitingForNamespace", "The namespace " + live.getMetadata().getName() + " is being deleted."));
        }
    }
}
