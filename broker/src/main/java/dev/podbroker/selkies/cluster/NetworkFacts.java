package dev.podbroker.selkies.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.selkies.SelkiesSettings;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.Hashtable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.naming.Context;
import javax.naming.NamingException;
import javax.naming.directory.Attribute;
import javax.naming.directory.DirContext;
import javax.naming.directory.InitialDirContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The addresses that bundles write into their NetworkPolicies. Every method may block. */
final class NetworkFacts {
    private static final Logger log = LoggerFactory.getLogger(NetworkFacts.class);
    private static final Duration FOUND_HOLDS = Duration.ofMinutes(5);
    private static final Duration MISS_HOLDS = Duration.ofSeconds(30);

    /** The name servers of this machine. */
    private static final String USUAL_DNS = "dns:";

    private final SelkiesSettings settings;
    private final Recent<String, String> services;
    private final Recent<String, List<String>> records;

    NetworkFacts(KubernetesClient client, SelkiesSettings settings, Clock clock) {
        this.settings = settings;
        this.services =
                new Recent<>(clock, name -> addressOf(client, name), ip -> ip.isEmpty() ? MISS_HOLDS : FOUND_HOLDS);
        this.records = new Recent<>(
                clock, record -> rangesOf(record, USUAL_DNS), found -> found.isEmpty() ? MISS_HOLDS : FOUND_HOLDS);
    }

    /** Empty if the cluster has no such Service, or the controller may not read it. */
    String dnsAddress() {
        return services.get("kube-dns");
    }

    List<String> egressRanges() {
        return Stream.concat(
                        settings.egressRanges().stream(),
                        settings.egressRecords().stream().flatMap(record -> records.get(record).stream()))
                .toList();
    }

    /** A range for each IPv4 address behind {@code service:proto:name}, sorted so that a pool's render stays the same. */
    static List<String> rangesOf(String record, String dnsUrl) {
        String[] parts = record.split(":", 3);
        String name =
                parts[0].isEmpty() && parts[1].isEmpty() ? parts[2] : "_" + parts[0] + "._" + parts[1] + "." + parts[2];
        try {
            Set<String> ranges = new TreeSet<>();
            for (String target : lookUp(name, "SRV", dnsUrl)) {
                lookUp(target.substring(target.lastIndexOf(' ') + 1), "A", dnsUrl)
                        .forEach(ip -> ranges.add(ip + "/32"));
            }
            return List.copyOf(ranges);
        } catch (NamingException e) {
            log.warn("The record {} of AddEgressSRVRecords cannot be looked up: {}", name, e.toString());
            return List.of();
        }
    }

    @SuppressWarnings({"BanJNDI", "JdkObsolete"}) // Only the DNS provider is asked, and only for an admin's names.
    private static List<String> lookUp(String name, String type, String dnsUrl) throws NamingException {
        DirContext dns = new InitialDirContext(new Hashtable<>(Map.of(
                Context.INITIAL_CONTEXT_FACTORY,
                "com.sun.jndi.dns.DnsContextFactory",
                Context.PROVIDER_URL,
                dnsUrl,
                "com.sun.jndi.dns.timeout.retries",
                "2")));
        try {
            // As a compound name, which is never taken for the URL of another provider.
            Attribute found = dns.getAttributes(dns.getNameParser("").parse(name), new String[] {type})
                    .get(type);
            return found == null
                    ? List.of()
                    : Collections.list(found.getAll()).stream()
                            .map(Object::toString)
                            .toList();
        } finally {
            dns.close();
        }
    }

    private static String addressOf(KubernetesClient client, String name) {
        try {
            Service service =
                    client.services().inNamespace("kube-system").withName(name).get();
            return service == null ? "" : requireNonNullElse(service.getSpec().getClusterIP(), "");
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_FORBIDDEN) {
                throw e;
            }
            return "";
        }
    }
}
