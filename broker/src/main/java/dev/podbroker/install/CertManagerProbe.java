package dev.podbroker.install;

import dev.podbroker.install.Items.Mode;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Proves that cert-manager works by having it issue a self-signed certificate, and leaves nothing of that behind. */
final class CertManagerProbe {
    /** Fixed, so that the rights to these objects can be given by name. */
    private static final String NAME = "pod-broker-probe";

    private final Items items;
    private final Item issuer;
    private final Item certificate;
    private final Item secret;

    CertManagerProbe(Items items, String namespace) {
        this.items = items;
        this.issuer = Item.named(Kind.ISSUER, namespace, NAME);
        this.certificate = Item.named(Kind.CERTIFICATE, namespace, NAME);
        this.secret = Item.named(Kind.SECRET, namespace, NAME);
        issuer.object().setAdditionalProperty("spec", Map.of("selfSigned", Map.of()));
        certificate
                .object()
                .setAdditionalProperty(
                        "spec",
                        Map.of(
                                "secretName",
                                NAME,
                                "dnsNames",
                                List.of("probe.invalid"),
                                "issuerRef",
                                Map.of("name", NAME)));
    }

    /** The CRDs that it needs, by name alone. */
    static List<Item> definitions() {
        return Stream.of(Kind.CERTIFICATE, Kind.ISSUER)
                .map(kind -> Item.named(Kind.CRD, null, kind.plural() + ".cert-manager.io"))
                .toList();
    }

    Step plan(Duration timeout) {
        checkRight(() -> items.apply(issuer, Mode.REHEARSE));
        checkRight(() -> items.apply(certificate, Mode.REHEARSE));
        checkRight(() -> items.find(certificate));
        checkRight(() -> remove(Mode.REHEARSE));
        return Step.Verb.PROVE.of("cert-manager by having it issue a certificate", () -> {
            remove(Mode.WRITE); // A run that was killed may have left one that is ready.
            try {
                Patience.await(timeout, "cert-manager issued no certificate", this::whyNotIssued);
            } finally {
                remove(Mode.WRITE);
            }
        });
    }

    /** Its webhook refuses these writes until it is up and trusted, so they are part of each try. */
    private Optional<String> whyNotIssued() {
        Optional<Item> live = items.find(certificate);
        if (live.isPresent()) {
            return live.get().whyNot("Ready");
        }
        items.apply(issuer, Mode.WRITE);
        items.apply(certificate, Mode.WRITE);
        return Optional.of("it is not Ready");
    }

    private void remove(Mode mode) {
        Stream.of(certificate, issuer, secret).forEach(item -> items.delete(item, mode));
    }

    /** Any other failure may be for want of the very things that the plan installs. */
    private static void checkRight(Runnable call) {
        try {
            call.run();
        } catch (KubernetesClientException e) {
            if (Items.isDenied(e)) {
                throw e;
            }
        }
    }
}
