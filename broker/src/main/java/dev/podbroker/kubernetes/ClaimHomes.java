package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.catalog.Cause;
import dev.podbroker.session.Homes;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.StartException;
import dev.podbroker.store.Json;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Subscription;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimCondition;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Optional;
import java.util.function.Consumer;
import tools.jackson.databind.node.ObjectNode;

/** Homes as PersistentVolumeClaims. */
final class ClaimHomes implements Homes {
    private static final String STORAGE = "storage";

    private final Api api;
    private final String broker;
    private final UserNamespaces namespaces;
    private final Mirror<PersistentVolumeClaim, Homes.Volume> claims;

    ClaimHomes(Api api, SessionObjects objects) {
        this.api = api;
        this.broker = objects.broker();
        this.namespaces = new UserNamespaces(api.client(), objects);
        this.claims = api.mirror(
                PersistentVolumeClaim.class,
                api.client().persistentVolumeClaims().inAnyNamespace().withLabel(Names.BROKER_LABEL, broker),
                ClaimHomes::read);
    }

    @Override
    public Optional<Homes.Volume> find(SessionKey key) {
        return claims.get(Names.namespaceOfSession(key.id()), Names.home(key.id()));
    }

    @Override
    public Subscription watch(Consumer<String> changedSessionId) {
        String prefix = Names.home("");
        return claims.watch(key -> {
            if (key.name().startsWith(prefix)) {
                changedSessionId.accept(key.name().substring(prefix.length()));
            }
        });
    }

    @Override
    public void delete(SessionKey key, String uid) {
        String namespace = Names.namespaceOfSession(key.id());
        String name = Names.home(key.id());
        asOwner(key, () -> {
            if (api.client().pods().inNamespace(namespace).withName(key.id()).get() != null) {
                throw new StoreException("A pod still uses them.", null);
            }
            api.delete(PersistentVolumeClaim.class, namespace, name, uid);
            claims.refresh(namespace, name, claim(namespace, name)::get);
        });
    }

    @Override
    public void grow(SessionKey key, String uid, Quantity size) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata").put("uid", uid);
        patch.withObject("/spec/resources/requests").put(STORAGE, size.toString());
        asOwner(key, () -> patch(Names.namespaceOfSession(key.id()), Names.home(key.id()), patch));
    }

    /** Takes in the claim that a pod is about to use. One that was restored from a backup may lack our label. */
    void adopt(PersistentVolumeClaim claim) {
        if (broker.equals(Names.label(claim, Names.BROKER_LABEL))) {
            claims.observe(claim);
            return;
        }
        ObjectNode patch = Json.object();
        patch.putObject("metadata").putObject("labels").put(Names.BROKER_LABEL, broker);
        patch(claim.getMetadata().getNamespace(), claim.getMetadata().getName(), patch);
    }

    static Homes.Volume read(PersistentVolumeClaim claim) {
        PersistentVolumeClaimStatus status = requireNonNullElse(claim.getStatus(), new PersistentVolumeClaimStatus());
        Quantity asked = claim.getSpec().getResources().getRequests().get(STORAGE);
        Quantity size = status.getCapacity().getOrDefault(STORAGE, asked);
        return new Homes.Volume(
                claim.getMetadata().getUid(),
                size,
                "Bound".equals(status.getPhase()) ? asked : null, // Only a bound claim's request can change.
                asked != null && size != null && asked.compareTo(size) > 0 ? growth(status, size, asked) : null,
                claim.getMetadata().getDeletionTimestamp() != null);
    }

    private static Cause growth(PersistentVolumeClaimStatus status, Quantity size, Quantity asked) {
        for (PersistentVolumeClaimCondition condition : status.getConditions()) {
            if (condition.getType().endsWith("ResizeError")) {
                return new Cause(
                        "CannotGrow",
                        "The home stays at " + size + ", and cannot grow to " + asked + ". "
                                + requireNonNullElse(condition.getMessage(), ""));
            }
        }
        boolean needsPod = status.getConditions().stream()
                .anyMatch(condition -> condition.getType().equals("FileSystemResizePending"));
        return new Cause(
                "Growing",
                "The home is growing to " + asked + (needsPod ? ", which ends when it is next in use." : "."));
    }

    /** Ids are short enough to collide, so the namespace must be this very user's. */
    private void asOwner(SessionKey key, Runnable change) {
        try {
            namespaces.verify(key.user());
            change.run();
        } catch (StartException e) {
            throw new StoreException(e.why().message(), e);
        } catch (KubernetesClientException e) {
            throw new StoreException("The cluster says: " + ApiErrors.describe(e), e);
        }
    }

    private void patch(String namespace, String name, ObjectNode patch) {
        claims.observe(claim(namespace, name).patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString()));
    }

    private Resource<PersistentVolumeClaim> claim(String namespace, String name) {
        return api.client().persistentVolumeClaims().inNamespace(namespace).withName(name);
    }
}
