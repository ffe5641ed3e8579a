package dev.podbroker.selkies.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.kubernetes.Api;
import dev.podbroker.kubernetes.ApiErrors;
import dev.podbroker.kubernetes.ClaimStock;
import dev.podbroker.kubernetes.Mirror;
import dev.podbroker.kubernetes.Names;
import dev.podbroker.kubernetes.SessionObjects;
import dev.podbroker.kubernetes.UserNamespaces;
import dev.podbroker.session.Homes;
import dev.podbroker.session.SessionKey;
import dev.podbroker.session.StartException;
import dev.podbroker.store.Json;
import dev.podbroker.store.StoreException;
import dev.podbroker.store.Subscription;
import dev.podbroker.store.Watchers;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimStatus;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The back end's own homes, and the claims that outlive a bundle's sessions. Of several, one is shown at a time. */
public final class BundleHomes implements Homes {
    private static final Comparator<Claim> MAIN_FIRST = Comparator.<Claim, Boolean>comparing(
                    claim -> !claim.key().name().startsWith("persist-"))
            .thenComparing(Claim::key);

    private record Claim(Mirror.Key key, String sessionId, Homes.Volume volume) {}

    private final Api api;
    private final Homes own;
    private final UserNamespaces namespaces;
    private final Mirror<PersistentVolumeClaim, Claim> claims;
    private final Map<Mirror.Key, String> sessions = new HashMap<>();
    private final Watchers<String> watchers = new Watchers<>();

    BundleHomes(Api api, SessionObjects objects, Homes own) {
        this.api = api;
        this.own = own;
        this.namespaces = new UserNamespaces(api.client(), objects);
        this.claims = api.mirror(
                PersistentVolumeClaim.class,
                api.client().persistentVolumeClaims().inAnyNamespace().withLabel(Marks.MANAGED_BY, Names.BROKER_NAME),
                BundleHomes::read);
        claims.watch(key -> concerned(key).ifPresent(watchers::announce));
    }

    @Override
    public Optional<Homes.Volume> find(SessionKey key) {
        return own.find(key).or(() -> claimsOf(key).min(MAIN_FIRST).map(Claim::volume));
    }

    @Override
    public Subscription watch(Consumer<String> changedSessionId) {
        return own.watch(changedSessionId).and(watchers.add(changedSessionId));
    }

    @Override
    public void delete(SessionKey key, String uid) {
        Optional<Claim> claim =
                claimsOf(key).filter(each -> each.volume().uid().equals(uid)).findFirst();
        if (claim.isEmpty()) {
            own.delete(key, uid);
            return;
        }
        String namespace = claim.get().key().namespace();
        String name = claim.get().key().name();
        try {
            namespaces.verify(key.user());
            if (api.client().pods().inNamespace(namespace).list().getItems().stream()
                    .flatMap(ClaimStock::mountedBy)
                    .anyMatch(name::equals)) {
                throw new StoreException("A pod still uses them.", null);
            }
            api.delete(PersistentVolumeClaim.class, namespace, name, uid);
            claims.refresh(
                    namespace,
                    name,
                    api.client().persistentVolumeClaims().inNamespace(namespace).withName(name)::get);
        } catch (StartException e) {
            throw new StoreException(e.why().message(), e);
        } catch (KubernetesClientException e) {
            throw new StoreException("The cluster says: " + ApiErrors.describe(e), e);
        }
    }

    @Override
    public void grow(SessionKey key, String uid, Quantity size) {
        own.grow(key, uid, size); // A bundle's claims have no asked size, so nobody asks this of them.
    }

    /** Empty unless the claim outlives a bundle's session. */
    public static Optional<String> sessionOf(PersistentVolumeClaim claim) {
        return Optional.ofNullable(read(claim)).map(Claim::sessionId);
    }

    private Stream<Claim> claimsOf(SessionKey key) {
        return claims.in(Names.namespace(key.user())).stream()
                .filter(claim -> claim.sessionId().equals(key.id()));
    }

    private synchronized Optional<String> concerned(Mirror.Key key) {
        Optional<String> now = claims.get(key.namespace(), key.name()).map(Claim::sessionId);
        now.ifPresent(id -> sessions.put(key, id));
        return now.or(() -> Optional.ofNullable(sessions.remove(key)));
    }

    private static @Nullable Claim read(PersistentVolumeClaim claim) {
        String name = claim.getMetadata().getName();
        String sessionId = Names.label(claim, Names.SESSION_LABEL);
        if (sessionId == null
                || name.equals(Names.home(sessionId))
                || !(Marks.isMadeFromTemplate(name, sessionId) || Marks.isKept(Json.tree(claim)))) {
            return null;
        }
        Quantity size = requireNonNullElse(claim.getStatus(), new PersistentVolumeClaimStatus())
                .getCapacity()
                .getOrDefault(
                        "storage", claim.getSpec().getResources().getRequests().get("storage"));
        return new Claim(
                Mirror.Key.of(claim),
                sessionId,
                new Homes.Volume(
                        claim.getMetadata().getUid(),
                        size,
                        null,
                        null,
                        claim.getMetadata().getDeletionTimestamp() != null));
    }
}
