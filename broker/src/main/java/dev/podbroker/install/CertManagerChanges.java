package dev.podbroker.install;

import dev.podbroker.install.Items.Mode;
import dev.podbroker.install.Step.Verb;
import io.fabric8.kubernetes.api.model.StatusCause;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The writes that bring a cert-manager of ours, or none, to a manifest. It changes in place, and so stays in service. */
final class CertManagerChanges {
    private final Items items;

    CertManagerChanges(Items items) {
        this.items = items;
    }

    /** Migrations, then CRDs, then the rest, and last the deletion of what the manifest no longer has. */
    List<Step> plan(List<Item> wanted) {
        List<CrdUpgrade.Steps> definitions = new ArrayList<>();
        List<Step> rest = new ArrayList<>();
        for (Item item : wanted) {
            Optional<Item> live = items.find(item);
            if (live.isPresent() && !needsWrite(item, live.get())) {
                continue;
            }
            if (item.kind().equals(Kind.CRD)) {
                definitions.add(new CrdUpgrade(items).plan(item, live));
            } else {
                rest.add(write(item));
            }
        }
        return Stream.of(CrdUpgrade.Steps.inOrder(definitions), rest, deletions(wanted))
                .flatMap(List::stream)
                .toList();
    }

    private static boolean needsWrite(Item wanted, Item live) {
        if (live.object().getMetadata().getDeletionTimestamp() != null) {
            throw new InstallException(live.title() + " is being deleted; wait until it has gone");
        }
        if (FoundCertManager.isOurs(live)) {
            return Stream.of(Marks.VERSION, Marks.DIGEST)
                    .anyMatch(mark -> !Objects.equals(
                            Marks.annotation(wanted.object(), mark), Marks.annotation(live.object(), mark)));
        }
        // Admins make the namespace ahead, to hold a pull secret or to give it their labels.
        if (live.kind().equals(Kind.NAMESPACE)) {
            return false;
        }
        throw new InstallException(live.title() + " is someone else's, and stands where cert-manager's belongs;"
                + " delete it if it is left over from an earlier cert-manager");
    }

    private Step write(Item item) {
        try {
            items.apply(item, Mode.REHEARSE);
        } catch (KubernetesClientException e) {
            if (changesFixedField(e) && !item.kind().holdsObjects()) {
                items.delete(item, Mode.REHEARSE);
                return Verb.REPLACE.of(item.title(), () -> {
                    items.delete(item, Mode.WRITE);
                    items.apply(item, Mode.WRITE);
                });
            }
            // Its namespace or its role is yet to be made. The right to write it was checked before that.
            if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
        }
        return Verb.APPLY.of(item.title(), () -> items.apply(item, Mode.WRITE));
    }

    private List<Step> deletions(List<Item> wanted) {
        Set<String> kept = wanted.stream().map(Item::title).collect(Collectors.toSet());
        List<Item> surplus = Kind.OF_CERT_MANAGER.stream()
                .filter(kind -> !kind.holdsObjects())
                .flatMap(kind -> items.list(kind, Marks.OUR_CERT_MANAGER).stream())
                .filter(live -> !kept.contains(live.title()) && FoundCertManager.isOurs(live))
                .toList();
        surplus.forEach(live -> items.delete(live, Mode.REHEARSE));
        return surplus.stream()
                .map(live -> Verb.DELETE.of(live.title(), () -> items.delete(live, Mode.WRITE)))
                .toList();
    }

    /** Such as a Deployment's selector, or a binding's role. Any other fault would make a replacement fail too. */
    private static boolean changesFixedField(KubernetesClientException failure) {
        List<StatusCause> causes = Items.causes(failure);
        return !causes.isEmpty()
                && causes.stream()
                        .map(cause -> String.valueOf(cause.getMessage()))
                        .allMatch(message ->
                                message.contains("field is immutable") || message.contains("cannot change roleRef"));
    }
}
