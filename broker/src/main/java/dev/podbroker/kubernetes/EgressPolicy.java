package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.crds.Egress;
import dev.podbroker.settings.Cidr;
import dev.podbroker.settings.PodApiSettings;
import dev.podbroker.settings.TurnSettings;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.networking.v1.IPBlock;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The NetworkPolicy that says where one app's pods may connect to. */
public final class EgressPolicy {
    /** Private, shared, link-local and reserved space, and the one public address at which Azure serves its nodes. */
    private static final List<String> NOT_PUBLIC = List.of(
            "0.0.0.0/8",
            "10.0.0.0/8",
            "100.64.0.0/10",
            "127.0.0.0/8",
            "168.63.129.16/32",
            "169.254.0.0/16",
            "172.16.0.0/12",
            "192.0.0.0/24",
            "192.168.0.0/16",
            "198.18.0.0/15",
            "224.0.0.0/3");

    private static final String PUBLIC_IPV6 = "2000::/3";
    private static final int DNS_PORT = 53;
    private static final int TURN_PORT = 3478;
    private static final String TURN_POD = "pod-broker-turn";

    private EgressPolicy() {}

    /** Allows nothing but the broker's port for pods. */
    static NetworkPolicy closed(SessionObjects objects, String namespace, String app) {
        AppSpec spec = new AppSpec();
        spec.egress = new Egress();
        spec.egress.mode = Egress.Mode.NONE;
        return of(objects, namespace, app, spec);
    }

    /** With no {@code egress}, the app may reach the internet. */
    static NetworkPolicy of(SessionObjects objects, String namespace, String app, AppSpec stated) {
        Egress egress = stated.egress;
        Egress.Mode mode = egress == null ? Egress.Mode.INTERNET : requireNonNullElse(egress.mode, Egress.Mode.NONE);
        List<NetworkPolicyEgressRule> rules = new ArrayList<>();
        if (mode != Egress.Mode.NONE) {
            List<NetworkPolicyPeer> allowed = new ArrayList<>();
            if (mode == Egress.Mode.INTERNET) {
                allowed.addAll(publicAddresses());
            }
            allowed.addAll(ranges(egress == null ? null : egress.ranges));
            rules.add(dns(objects.defaults().dnsRanges()));
            if (!allowed.isEmpty()) { // A rule without peers would allow everything.
                rules.add(new NetworkPolicyEgressRule(List.of(), allowed));
            }
            if (objects.turn().offeredTo(stated)) {
                rules.addAll(turn(objects.turn().settings()));
                rules.add(ownTurnServer(objects.broker()));
            }
        }
        rules.addAll(podApi(objects));
        NetworkPolicySpec spec = new NetworkPolicySpec();
        spec.setPodSelector(SessionObjects.selector(Map.of(Names.APP_LABEL, app)));
        spec.setPolicyTypes(List.of("Egress"));
        spec.setEgress(rules);
        NetworkPolicy policy = new NetworkPolicy();
        policy.setMetadata(Names.metadata(objects.broker(), namespace, Names.egressPolicy(app)));
        policy.setSpec(spec);
        return policy;
    }

    private static NetworkPolicyEgressRule dns(List<String> otherServers) {
        NetworkPolicyPeer clusterDns = new NetworkPolicyPeer();
        clusterDns.setNamespaceSelector(SessionObjects.selector(Map.of(Names.NAMESPACE_LABEL, "kube-system")));
        return new NetworkPolicyEgressRule(
                udpAndTcp(DNS_PORT),
                Stream.concat(Stream.of(clusterDns), ranges(otherServers).stream())
                        .toList());
    }

    /** A policy cannot name a host, so a server that is given by name and in no range is taken to be public. */
    private static List<NetworkPolicyEgressRule> turn(TurnSettings turn) {
        List<NetworkPolicyPeer> named = turn.ranges().isEmpty() ? publicAddresses() : ranges(turn.ranges());
        return turn.servers().stream()
                .map(server -> new NetworkPolicyEgressRule(
                        List.of(new NetworkPolicyPort(
                                null, new IntOrString(server.port()), server.tcp() ? "TCP" : "UDP")),
                        server.range()
                                .map(own -> ranges(Stream.concat(Stream.of(own), turn.ranges().stream())
                                        .toList()))
                                .orElse(named)))
                .distinct()
                .toList();
    }

    /** The chart's coturn. Many networks swap its public address for its pod's before they look at a policy. */
    private static NetworkPolicyEgressRule ownTurnServer(String broker) {
        NetworkPolicyPeer server = new NetworkPolicyPeer();
        server.setNamespaceSelector(SessionObjects.selector(Map.of(Names.NAMESPACE_LABEL, broker)));
        server.setPodSelector(SessionObjects.selector(Map.of(Names.APP_LABEL, TURN_POD)));
        return new NetworkPolicyEgressRule(udpAndTcp(TURN_PORT), List.of(server));
    }

    private static List<NetworkPolicyPort> udpAndTcp(int port) {
        return Stream.of("UDP", "TCP")
                .map(protocol -> new NetworkPolicyPort(null, new IntOrString(port), protocol))
                .toList();
    }

    /** The broker's pods, and the address in the URL, which may be that of a gateway outside the cluster. */
    public static List<NetworkPolicyEgressRule> podApi(SessionObjects objects) {
        PodApiSettings api = objects.defaults().api();
        List<NetworkPolicyEgressRule> rules = new ArrayList<>(List.of(tcp(api.podPort(), objects.brokerPods())));
        URI url = URI.create(api.urlIn(objects.broker()));
        String address = url.getHost().replace("[", "").replace("]", "");
        String cidr = address + (address.contains(":") ? "/128" : "/32");
        if (Cidr.isRange(cidr)) {
            rules.add(tcp(url.getPort() < 0 ? 80 : url.getPort(), range(cidr, List.of())));
        }
        return rules;
    }

    private static NetworkPolicyEgressRule tcp(int port, NetworkPolicyPeer peer) {
        return new NetworkPolicyEgressRule(
                List.of(new NetworkPolicyPort(null, new IntOrString(port), "TCP")), List.of(peer));
    }

    private static List<NetworkPolicyPeer> publicAddresses() {
        return List.of(range("0.0.0.0/0", NOT_PUBLIC), range(PUBLIC_IPV6, List.of()));
    }

    private static List<NetworkPolicyPeer> ranges(@Nullable List<String> cidrs) {
        return Stream.ofNullable(cidrs)
                .flatMap(List::stream)
                .map(cidr -> range(cidr, List.of()))
                .toList();
    }

    private static NetworkPolicyPeer range(String cidr, List<String> except) {
        return new NetworkPolicyPeer(new IPBlock(cidr, except), null, null);
    }
}
