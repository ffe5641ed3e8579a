package dev.podbroker.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.podbroker.crds.Egress;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.networking.v1.IPBlock;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPort;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The NetworkPolicy that says where one app's pods may connect to. */
final class EgressPolicy {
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

    private EgressPolicy() {}

    static Egress closed() {
        Egress egress = new Egress();
        egress.mode = Egress.Mode.NONE;
        return egress;
    }

    /** With no {@code egress}, the app may reach the internet. */
    static NetworkPolicy of(SessionObjects objects, String namespace, String app, @Nullable Egress egress) {
        Egress.Mode mode = egress == null ? Egress.Mode.INTERNET : requireNonNullElse(egress.mode, Egress.Mode.NONE);
        List<NetworkPolicyEgressRule> rules = new ArrayList<>();
        if (mode != Egress.Mode.NONE) {
            List<NetworkPolicyPeer> allowed = new ArrayList<>();
            if (mode == Egress.Mode.INTERNET) {
                allowed.add(range("0.0.0.0/0", NOT_PUBLIC));
                allowed.add(range(PUBLIC_IPV6, List.of()));
            }
            allowed.addAll(ranges(egress == null ? null : egress.ranges));
            rules.add(dns(objects.defaults().dnsRanges()));
            if (!allowed.isEmpty()) { // A rule without peers would allow everything.
                rules.add(new NetworkPolicyEgressRule(List.of(), allowed));
            }
        }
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
                Stream.of("UDP", "TCP")
                        .map(protocol -> new NetworkPolicyPort(null, new IntOrString(DNS_PORT), protocol))
                        .toList(),
                Stream.concat(Stream.of(clusterDns), ranges(otherServers).stream())
                        .toList());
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
