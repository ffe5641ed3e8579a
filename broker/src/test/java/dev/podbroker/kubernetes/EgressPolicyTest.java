package dev.podbroker.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.crds.AppSpec;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.PodApiSettings;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Samples;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyEgressRule;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicySpec;
import io.netty.handler.ipfilter.IpFilterRuleType;
import io.netty.handler.ipfilter.IpSubnetFilterRule;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The test cluster does not enforce policies, so these tests read them as a network plug-in would. */
class EgressPolicyTest {

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
                                                      ; 203.0.113.9  ; 443  ; true
                                                      ; 2001:db8::1  ; 443  ; true
                                                      ; 10.1.2.3     ; 443  ; false
                                                      ; 172.31.0.1   ; 443  ; false
                                                      ; 192.168.1.1  ; 53   ; false
                                                      ; 100.64.0.1   ; 443  ; false
                                                      ; 169.254.7.7  ; 80   ; false
                                                      ; fd00::1      ; 443  ; false
                                                      ; fe80::1      ; 443  ; false
                                                      ; 10.9.9.9     ; 53   ; true
                                                      ; 10.9.9.9     ; 80   ; false
            {mode: internet, ranges: [10.1.0.0/16]}   ; 10.1.2.3     ; 443  ; true
            {mode: internet, ranges: [10.1.0.0/16]}   ; 203.0.113.9  ; 443  ; true
            {mode: listed, ranges: [10.1.0.0/16]}     ; 10.1.2.3     ; 5432 ; true
            {mode: listed, ranges: [10.1.0.0/16]}     ; 203.0.113.9  ; 443  ; false
            {mode: listed}                            ; 203.0.113.9  ; 443  ; false
            {mode: listed}                            ; 10.9.9.9     ; 53   ; true
                                                      ; 10.96.0.20   ; 8081 ; true
            {mode: listed}                            ; 10.96.0.20   ; 8081 ; true
            {mode: none}                              ; 10.96.0.20   ; 8081 ; true
            {mode: none}                              ; 10.96.0.20   ; 8080 ; false
            {mode: none}                              ; 203.0.113.9  ; 443  ; false
            {mode: none}                              ; 10.9.9.9     ; 53   ; false
            """)
    void aPodReachesWhatItsAppAllowsAndNoMore(String egress, String address, int port, boolean allowed)
            throws Exception {
        SessionObjects objects = new SessionObjects(
                "broker",
                new BrokerSettings.Pods(
                        "10Gi",
                        1000,
                        List.of("10.9.9.9/32"),
                        new PodApiSettings(9000, URI.create("http://10.96.0.20:8081"))));
        AppSpec spec = Samples.app(Samples.WEB + (egress == null ? "" : "egress: " + egress))
                .spec();
        InetSocketAddress to = new InetSocketAddress(InetAddress.getByName(address), port);

        NetworkPolicySpec policy = EgressPolicy.of(objects, "user", "web", spec).getSpec();

        assertThat(policy.getPolicyTypes()).containsExactly("Egress");
        assertThat(policy.getEgress().stream().anyMatch(rule -> allows(rule, to)))
                .isEqualTo(allowed);
        assertThat(Json.convert(SessionPodTest.pod(""), Pod.class).getMetadata().getLabels())
                .containsAllEntriesOf(policy.getPodSelector().getMatchLabels());
    }

    private static boolean allows(NetworkPolicyEgressRule rule, InetSocketAddress to) {
        boolean port = rule.getPorts().isEmpty()
                || rule.getPorts().stream().anyMatch(each -> each.getPort().getIntVal() == to.getPort());
        return port
                && (rule.getTo().isEmpty()
                        || rule.getTo().stream()
                                .map(NetworkPolicyPeer::getIpBlock)
                                .anyMatch(block -> block != null
                                        && holds(block.getCidr(), to)
                                        && block.getExcept().stream().noneMatch(except -> holds(except, to))));
    }

    private static boolean holds(String cidr, InetSocketAddress address) {
        return cidr.contains(":") == address.getAddress() instanceof Inet6Address
                && new IpSubnetFilterRule(cidr, IpFilterRuleType.ACCEPT).matches(address);
    }
}
