package dev.podbroker.catalog;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.crds.AppContainer;
import dev.podbroker.crds.AppSpec;
import dev.podbroker.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AppRulesTest {

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            icon: "javascript:alert(1)"                              ; spec.icon
            launchURL: "javascript:alert(1)"                         ; spec.launchURL
            launchURL: " Java\\tScript:alert(1)"                     ; spec.launchURL
            launchURL: "data:text/html,<script></script>"            ; spec.launchURL
            {defaultRepo: "web:1", defaultTag: "2"}                  ; spec.defaultRepo
            defaultTag: "not a tag"                                  ; spec.defaultTag
            container: {headers: {Content-Length: "0"}}              ; spec.container.headers.Content-Length
            container: {headers: {X-Note: "a\\r\\nb: c"}}            ; spec.container.headers.X-Note
            container: {readinessPath: "a b"}                        ; spec.container.readinessPath
            container: {shmSize: 1GB}                                ; spec.container.shmSize
            appEnv: [{name: BROKER_USER, value: root}]               ; spec.appEnv[0].name
            home: {mountPath: home}                                  ; spec.home.mountPath
            provides: {secrets: [pod-broker-keys]}                   ; spec.provides.secrets[0]
            nodeTiers: [{name: a}, {name: a}]                        ; spec.nodeTiers[1].name
            nodeTiers: [{name: a, resources: {requests: {cpu: 2}, limits: {cpu: 500m}}}] ; spec.nodeTiers[0].resources.requests.cpu
            egress: {mode: listed, ranges: ["fd00::/8", 10.1.2.3/16]} ; spec.egress.ranges[1]
            egress: {mode: listed, ranges: [0.0.0.0/0, example.com]} ; spec.egress.ranges[1]
            egress: {mode: listed, ranges: [010.0.0.0/8]}            ; spec.egress.ranges[0]
            egress: {mode: listed, ranges: [10.0.0.0/33]}            ; spec.egress.ranges[0]
            egress: {mode: none, ranges: [10.0.0.0/8]}               ; spec.egress.ranges[0]
            defaultTier: big                                         ; spec.defaultTier
            userParams: [{name: a, default: x, regexp: "y"}]         ; spec.userParams[0].default
            userParams: [{name: a, regexp: "("}]                     ; spec.userParams[0].regexp
            userWritableParams: [absent]                             ; spec.userWritableParams[0]
            idle: {timeout: 30}                                      ; spec.idle.timeout
            """)
    void aMistakeIsReportedAtItsField(String yaml, String field) {
        AppSpec spec = Samples.app(yaml).spec();
        spec.container = requireNonNullElse(spec.container, new AppContainer());

        assertThat(AppRules.check("web", spec)).extracting(Problem::field).containsExactly(field);
    }

    @Test
    void aBundleMayHaveAnIconThatIsNeverShownButNoScript() {
        AppSpec spec = Samples.app("{bundle: {configMapRef: {name: b}}, icon: logo.png, launchURL: /web/}")
                .spec();
        spec.container = null;
        assertThat(AppRules.check("web", spec)).isEmpty();

        spec.icon = "data:img/png;base64,iVBORw0KGgo=";
        assertThat(AppRules.check("web", spec)).isEmpty();

        spec.icon = "javascript:alert(1)";
        spec.launchURL = spec.icon;
        assertThat(AppRules.check("web", spec))
                .extracting(Problem::field)
                .containsExactly("spec.icon", "spec.launchURL");
    }
}
