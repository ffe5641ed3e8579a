package dev.podbroker.selkies.bundle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podbroker.catalog.App;
import dev.podbroker.catalog.Problem;
import dev.podbroker.selkies.SelkiesSettings;
import dev.podbroker.testing.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BundleCheckTest {

    @ParameterizedTest
    @ValueSource(strings = {"env", "expandenv", "getHostByName", "frobnicate"})
    void anUnknownFunctionShowsEvenInABranchThatIsNotTaken(String function) {
        String unused = "{{if false}}\n{{" + function + " \"COOKIE_SECRET\"}}{{end}}";
        assertThat(new Bench().probe("main", unused).probe("alpha", unused).problems())
                .allMatch(problem -> problem.contains(function))
                .satisfiesExactly(
                        problem -> assertThat(problem)
                                .startsWith("spec.userBundles[1]: alpha/resource-probe.yaml.tmpl:5: "),
                        problem -> assertThat(problem).startsWith("spec.bundle: main/resource-probe.yaml.tmpl:5: "));
    }

    @Test
    void aFaultInTheYamlHasTheLineOfTheTemplate() {
        assertThat(new Bench()
                        .probe("main", "{{range until 30}}\nkey{{.}}: 1\n{{end}}\nbad: a: b\n")
                        .problems())
                .singleElement()
                .asString()
                .startsWith("spec.bundle: main/resource-probe.yaml.tmpl:7: is not YAML");
    }

    @Test
    void aPoolsClaimIsCheckedToo() {
        assertThat(new Bench("type: deployment")
                        .probe("zeta", "value: {{.Nothing}}")
                        .problems())
                .singleElement()
                .asString()
                .startsWith("spec.userBundles[0]: zeta/resource-probe.yaml.tmpl:4: ")
                .contains("Nothing");
    }

    @Test
    void aSessionNeedsItsStatefulSet() {
        assertThat(new Bench().file("main/resource-pods.yaml", "").problems())
                .singleElement()
                .asString()
                .contains("makes no apps/v1 StatefulSet named svc");
    }

    @Test
    void everyMissingBundleIsNamed() {
        Bench bench = new Bench();
        assertThat(BundleCheck.problems(
                        bench.app,
                        name -> bench.configMap(name).filter(data -> name.equals("zeta")),
                        Surroundings.SAMPLE))
                .map(Problem::toString)
                .containsExactly(
                        "spec.bundle: the ConfigMap main does not exist",
                        "spec.userBundles[1]: the ConfigMap alpha does not exist");
    }

    @Test
    void aBundleThatNeverEndsOrIsTooLargeIsAProblem() {
        assertThat(new Bench()
                        .probe("main", "{{define \"a\"}}{{template \"a\"}}{{end}}{{template \"a\"}}")
                        .problems())
                .singleElement()
                .asString()
                .contains("main/resource-probe.yaml.tmpl:4: ");
        assertThat(new Bench().file("main/notes", "x".repeat(1 << 20)).problems())
                .singleElement()
                .asString()
                .contains("1 MiB");
    }

    @Test
    void aChoiceThatWouldFailIsOnlyAWarning() {
        Bench bench = new Bench()
                .probe(
                        "main",
                        "value: {{.NodeTier.Resources.Requests.CPU}}\n{{if eq .UserParams.flag \"true\"}}{{.Nothing}}{{end}}");
        assertThat(bench.problems()).isEmpty();
        assertThat(BundleCheck.warnings(bench.app, bench.bundles(), SelkiesSettings.NONE))
                .map(Problem::message)
                .satisfiesExactly(
                        warning -> assertThat(warning).contains(".tmpl:4: ").endsWith("(on the tier bare)"),
                        warning -> assertThat(warning).contains(".tmpl:5: ").endsWith("(with flag=true)"));
    }

    @Test
    void whatSelkiesNeverJudgedDoesNotSpoilAnApp() {
        App app = Samples.app("""
                bundle: {configMapRef: {name: main}}
                serviceName: svc
                icon: /icons/web.png
                appEnv: [{name: BROKER_USER, value: a}, {name: BROKER_USER, value: b}]
                userParams: [{name: 3d mode, type: bool, default: "True"}, {name: size, default: xl, regexp: l}]
                """);
        assertThat(app.fault()).isEmpty();
        assertThat(app.icon()).isEmpty();
    }
}
