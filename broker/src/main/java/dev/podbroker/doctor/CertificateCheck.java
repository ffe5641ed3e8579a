package dev.podbroker.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.podbroker.certs.Pems;
import dev.podbroker.settings.InstalledSettings;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingWebhook;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** The certificates in the broker's Secrets, that of its webhook, and those that a browser is really shown. */
record CertificateCheck(Installation installation, Outside outside, Instant now) implements Check {
    private static final Duration LONGEST_NOTICE = Duration.ofDays(14);
    private static final String WEBHOOK_SECRET = "pod-broker-webhook-tls";
    private static final String RENEW =
            "Renew it. If cert-manager or the controller should have, its log says why it has not.";

    @Override
    public void run(Consumer<Diagnosis> report) {
        served(report);
        InstalledSettings settings = installation.settings();
        Stream.concat(
                        settings.tls().secrets().stream(),
                        Stream.ofNullable(settings.metrics().secret()))
                .forEach(name -> stored(name, report)
                        .ifPresent(chain -> report.accept(lifeOf("The Secret " + name, chain.get(0)))));
        var configuration = installation
                .client()
                .admissionRegistration()
                .v1()
                .validatingWebhookConfigurations()
                .withName(installation.namespace() + "-pod-broker")
                .get();
        if (configuration != null) {
            configuration.getWebhooks().forEach(webhook -> webhook(webhook, report));
        }
    }

    private void served(Consumer<Diagnosis> report) {
        URI url = installation.settings().url();
        if (url == null || (url.getScheme().equals("http") && Outside.isLocal(url.getHost()))) {
            report.accept(Diagnosis.ok("There is no public address that would need one."));
        } else if (url.getScheme().equals("http")) {
            report.accept(Diagnosis.warning(
                    url + " is plain HTTP, so cookies and streams can be read on the way.",
                    "Get a certificate, and set a url that begins with https."));
        } else {
            int port = url.getPort() < 0 ? 443 : url.getPort();
            installation.launcherHosts().forEach(host -> report.accept(handshake(host, host, port)));
            installation
                    .sampleSessionHost()
                    .ifPresent(host -> report.accept(
                            handshake("*." + installation.settings().sessionDomain(), host, port)));
        }
    }

    private Diagnosis handshake(String name, String host, int port) {
        try {
            return lifeOf("The certificate served for " + name, outside.handshake(host, port));
        } catch (SSLException e) {
            return Diagnosis.failure(
                    "A browser would refuse the TLS of " + name + ": " + Outside.describe(e),
                    "Serve a current certificate for " + name
                            + ", with its whole chain. If your own authority signed it, give --ca-file.");
        } catch (IOException e) {
            return Diagnosis.failure(
                    name + " cannot be reached on port " + port + ": " + Outside.describe(e),
                    "See to DNS first, and then to the HTTPS listener in front of the broker.");
        }
    }

    /** Its chain, unless there is a fault to report. */
    private Optional<List<X509Certificate>> stored(String name, Consumer<Diagnosis> report) {
        Map<String, String> entries = installation.secret(name).orElse(null);
        String create =
                "`kubectl -n " + installation.namespace() + " create secret tls " + name + " --cert=FILE --key=FILE`";
        if (entries == null) {
            report.accept(Diagnosis.failure(
                    "The Secret " + name + " does not exist.",
                    "If the controller or cert-manager should issue it, see its log. Otherwise run " + create + "."));
            return Optional.empty();
        }
        try {
            List<X509Certificate> chain = Pems.certificates(entries.getOrDefault("tls.crt", ""));
            Pems.keyOf(chain.get(0), entries.getOrDefault("tls.key", ""));
            return Optional.of(chain);
        } catch (IllegalArgumentException e) {
            report.accept(Diagnosis.failure(
                    "The Secret " + name + " cannot be served: " + e.getMessage() + ".",
                    "Delete it, and have it issued anew or run " + create + "."));
            return Optional.empty();
        }
    }

    private void webhook(ValidatingWebhook webhook, Consumer<Diagnosis> report) {
        stored(WEBHOOK_SECRET, report).ifPresent(chain -> {
            Diagnosis life = lifeOf("The webhook's certificate", chain.get(0));
            String bundle = requireNonNullElse(webhook.getClientConfig().getCaBundle(), "");
            report.accept(
                    life.level() == Diagnosis.Level.FAILURE || trusts(bundle, chain)
                            ? life
                            : Diagnosis.failure(
                                    "The caBundle of the webhook " + webhook.getName()
                                            + (bundle.isEmpty() ? " is empty" : " does not trust " + WEBHOOK_SECRET)
                                            + ", so apps are "
                                            + ("Fail".equals(webhook.getFailurePolicy())
                                                    ? "all refused."
                                                    : "applied unchecked."),
                                    "See the controller's log, which says why it has not injected it. With serviceCa.provider none, set it yourself."));
        });
    }

    private static boolean trusts(String bundle, List<X509Certificate> chain) {
        try {
            Outside.trusting(Pems.certificates(new String(Base64.getDecoder().decode(bundle), UTF_8)))
                    .checkServerTrusted(chain.toArray(X509Certificate[]::new), "UNKNOWN");
            return true;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            return false;
        }
    }

    /** Issuers renew with a third left, so one that is short-lived draws no warning before a fifth is. */
    private Diagnosis lifeOf(String subject, X509Certificate certificate) {
        Instant begins = certificate.getNotBefore().toInstant();
        Instant ends = certificate.getNotAfter().toInstant();
        Duration notice = Collections.min(
                List.of(LONGEST_NOTICE, Duration.between(begins, ends).dividedBy(5)));
        if (now.isAfter(ends)) {
            return Diagnosis.failure(subject + " expired at " + ends + ".", RENEW);
        }
        if (now.plus(Duration.ofMinutes(5)).isBefore(begins)) {
            return Diagnosis.failure(
                    subject + " is not valid before " + begins + ".", "Check this machine's clock, and the issuer's.");
        }
        return now.plus(notice).isAfter(ends)
                ? Diagnosis.warning(subject + " expires at " + ends + ".", RENEW)
                : Diagnosis.ok(subject + " is valid until " + ends + ".");
    }
}
