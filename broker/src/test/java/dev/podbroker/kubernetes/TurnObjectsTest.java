package dev.podbroker.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.Choices;
import dev.podbroker.session.Launch;
import dev.podbroker.session.TurnCredentials;
import dev.podbroker.settings.BrokerSettings;
import dev.podbroker.settings.Routing;
import dev.podbroker.settings.TurnSettings;
import dev.podbroker.store.Json;
import dev.podbroker.testing.Samples;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.KeyToPath;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicyPeer;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TurnObjectsTest {
    private static final String SECRET = "a secret of some length";

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            turn:10.1.2.3                        ;             ; UDP 3478 10.1.2.3/32
            turns:[2001:db8::1]                  ;             ; TCP 5349 2001:db8::1/128
            turn:10.1.2.3                        ; 10.2.0.0/24 ; UDP 3478 10.1.2.3/32 10.2.0.0/24
            turn:t.example.com:80?transport=tcp  ; 10.2.0.0/24 ; TCP 80 10.2.0.0/24
            turn:t.example.com                   ;             ; UDP 3478 0.0.0.0/0-private 2000::/3
            """)
    void thePolicyOpensTheServersPortAndNoOther(String url, String range, String rule) {
        SessionObjects objects = objects(url, range);

        assertThat(rulesByAddress(objects, "{container: {turn: true}, egress: {mode: listed}}"))
                .containsExactly(rule);
        assertThat(rulesByAddress(objects, "container: {}")).contains(rule);
        assertThat(rulesByAddress(objects, "{container: {}, egress: {mode: listed}}"))
                .isEmpty();
        assertThat(rulesByAddress(objects, "{container: {turn: true}, egress: {mode: none}}"))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            container: {}                                     ; true
            {container: {turn: true}, egress: {mode: listed}} ; true
            {container: {}, egress: {mode: listed}}           ; false
            {container: {turn: false}}                        ; false
            """)
    void theChartsServerIsOpenToThoseWhoGetCredentials(String spec, boolean open) {
        String policy = Json.text(EgressPolicy.of(
                objects("turn:t.example.com", null),
                "user",
                "web",
                Samples.app(spec).spec()));

        assertThat(policy.contains("pod-broker-turn")).isEqualTo(open);
    }

    @Test
    void everyContainerGetsTheFileAloneOfThePodsSecret() {
        String spec = Samples.WEB + "podTemplate: {spec: {initContainers: [{name: first, image: first}]}}";
        Pod pod = objects("turn:t.example.com", null).pod(Samples.launch(spec, Choices.NONE, Routing.HOST), List.of());

        assertThat(pod.getSpec().getVolumes())
                .singleElement()
                .satisfies(volume -> assertThat(volume.getSecret().getItems())
                        .map(KeyToPath::getKey)
                        .containsExactly("rtc.json"));
        assertThat(List.of(
                        pod.getSpec().getInitContainers().get(0),
                        pod.getSpec().getContainers().get(0)))
                .allSatisfy(container -> assertThat(container.getEnv().get(0))
                        .isEqualTo(new EnvVar(
                                "BROKER_RTC_CONFIG",
                                container.getVolumeMounts().get(0).getMountPath() + "/rtc.json",
                                null)));
        assertThat(Json.text(pod)).doesNotContain(SECRET);
    }

    @Test
    void anAppThatDeclinesGetsNoFile() {
        Launch launch =
                Samples.launch(Samples.WEB.replace("port: 80", "port: 80, turn: false"), Choices.NONE, Routing.HOST);

        assertThat(Json.text(objects("turn:t.example.com", null).pod(launch, List.of())))
                .doesNotContain("rtc.json");
    }

    private static List<String> rulesByAddress(SessionObjects objects, String spec) {
        return EgressPolicy.of(objects, "user", "web", Samples.app(spec).spec()).getSpec().getEgress().stream()
                .filter(rule -> rule.getTo().stream().allMatch(peer -> peer.getIpBlock() != null))
                .map(rule -> Stream.concat(
                                rule.getPorts().stream()
                                        .map(port -> port.getProtocol() + " "
                                                + port.getPort().getIntVal()),
                                rule.getTo().stream()
                                        .map(NetworkPolicyPeer::getIpBlock)
                                        .map(block -> block.getCidr()
                                                + (block.getExcept().contains("10.0.0.0/8") ? "-private" : "")))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    private static SessionObjects objects(String url, String range) {
        TurnSettings turn = new TurnSettings(
                List.of(url),
                SECRET,
                Duration.ofHours(1),
                Stream.ofNullable(range).toList());
        return new SessionObjects("broker", BrokerSettings.Pods.DEFAULTS, new TurnCredentials(turn));
    }
}
