package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.homes.HomeStock;
import dev.podbroker.homes.SessionId;
import dev.podbroker.session.Homes;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaimVolumeSource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.dsl.Listable;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every claim that is a home of this broker's: those that it made for its own pods, and those that an extension keeps. */
public final class ClaimStock implements HomeStock {
    static final long USUAL_PAGE = 500;

    private final Api api;
    private final String broker;
    private final Function<PersistentVolumeClaim, Optional<String>> sessionInExtension;
    private final long pageSize;

    ClaimStock(
            Api api,
            String broker,
            Function<PersistentVolumeClaim, Optional<String>> sessionInExtension,
            long pageSize) {
        this.api = api;
        this.broker = broker;
        this.sessionInExtension = sessionInExtension;
        this.pageSize = pageSize;
    }

    public static Stream<String> mountedBy(Pod pod) {
        return pod.getSpec().getVolumes().stream()
                .flatMap(volume -> Stream.ofNullable(volume.getPersistentVolumeClaim()))
                .map(PersistentVolumeClaimVolumeSource::getClaimName);
    }

    @Override
    public List<HomeStock.Item> list() {
        List<HomeStock.Item> homes = new ArrayList<>();
        List<PersistentVolumeClaim> unmarked = new ArrayList<>();
        each(
                api.client().persistentVolumeClaims().inAnyNamespace(),
                Names.BROKER_LABEL + "=" + broker,
                claim -> sessionOf(claim).ifPresent(id -> homes.add(read(claim, id, null))));
        each(
                api.client().persistentVolumeClaims().inAnyNamespace(),
                "app.kubernetes.io/managed-by=" + Names.BROKER_NAME + ",!" + Names.BROKER_LABEL,
                claim -> sessionOf(claim).ifPresent(id -> unmarked.add(claim)));
        Map<String, String> owners = unmarked.isEmpty() ? Map.of() : ownersOfNamespaces();
        for (PersistentVolumeClaim claim : unmarked) {
            String owner = owners.get(claim.getMetadata().getNamespace());
            if (owner != null) {
                homes.add(read(claim, sessionOf(claim).orElseThrow(), owner));
            }
        }
        return homes;
    }

    @Override
    public Set<String> inUse(List<HomeStock.Item> homes) {
        Set<String> mounted = new HashSet<>();
        homes.stream()
                .map(home -> placeOf(home)[0])
                .distinct()
                .forEach(namespace -> each(
                        api.client().pods().inNamespace(namespace),
                        null,
                        pod -> mountedBy(pod).forEach(claim -> mounted.add(namespace + "/" + claim))));
        return homes.stream()
                .filter(home -> mounted.contains(home.location()))
                .map(HomeStock.Item::uid)
                .collect(Collectors.toSet());
    }

    @Override
    public boolean delete(HomeStock.Item home) {
        if (!inUse(List.of(home)).isEmpty()) {
            return false;
        }
        String[] place = placeOf(home);
        return ApiErrors.call(home.location(), () -> {
            api.delete(PersistentVolumeClaim.class, place[0], place[1], home.uid());
            return true;
        });
    }

    /** Its namespace and its name. */
    private static String[] placeOf(HomeStock.Item home) {
        return home.location().split("/", 2);
    }

    /** A claim without the broker's label, such as one that Selkies made, is ours if its namespace is no other broker's. */
    private Map<String, String> ownersOfNamespaces() {
        Map<String, String> owners = new HashMap<>();
        each(api.client().namespaces(), null, namespace -> {
            String owner = Names.annotation(namespace, Names.USER_ANNOTATION);
            if (owner != null
                    && broker.equals(requireNonNullElse(Names.label(namespace, Names.BROKER_LABEL), broker))) {
                owners.put(namespace.getMetadata().getName(), owner);
            }
        });
        return owners;
    }

    private Optional<String> sessionOf(PersistentVolumeClaim claim) {
        String name = claim.getMetadata().getName();
        String prefix = Names.home("");
        Predicate<String> inPlace = id -> SessionId.parse(id).isPresent()
                && Names.namespaceOfSession(id).equals(claim.getMetadata().getNamespace());
        return sessionInExtension
                .apply(claim)
                .or(() -> name.startsWith(prefix) ? Optional.of(name.substring(prefix.length())) : Optional.empty())
                .filter(inPlace);
    }

    private static HomeStock.Item read(PersistentVolumeClaim claim, String sessionId, @Nullable String owner) {
        Homes.Volume volume = ClaimHomes.read(claim);
        Quantity size = volume.size();
        return new HomeStock.Item(
                volume.uid(),
                claim.getMetadata().getNamespace() + "/" + claim.getMetadata().getName(),
                sessionId,
                owner == null ? Names.annotation(claim, Names.USER_ANNOTATION) : owner,
                Names.annotation(claim, Names.SESSION_NAME_ANNOTATION),
                size == null ? null : size.getNumericalAmount().longValue(),
                Instant.parse(claim.getMetadata().getCreationTimestamp()),
                volume.deleting());
    }

    /** Page by page, all from one snapshot. A page that fails, or a snapshot that has expired, fails the whole. */
    private <T extends HasMetadata> void each(
            Listable<? extends KubernetesResourceList<T>> objects, @Nullable String labels, Consumer<T> visit) {
        ListOptions options = new ListOptions();
        options.setLimit(pageSize);
        options.setLabelSelector(labels);
        do {
            KubernetesResourceList<T> page = ApiErrors.call("homes", () -> objects.list(options));
            page.getItems().forEach(visit);
            options.setContinue(page.getMetadata().getContinue());
        } while (!requireNonNullElse(options.getContinue(), "").isEmpty());
    }
}
