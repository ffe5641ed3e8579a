package dev.podbroker;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.NO_CLASSES_SHOULD_USE_FIELD_INJECTION;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.junit.AnalyzeClasses;
import com.tngtech.archunit.junit.ArchTest;
import com.tngtech.archunit.lang.ArchRule;
import dev.podbroker.session.Workloads;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;

@AnalyzeClasses(packages = "dev.podbroker", importOptions = ImportOption.DoNotIncludeTests.class)
class ArchitectureTest {
    @ArchTest
    static final ArchRule importsRunOneWay =
            slices().matching("dev.podbroker.(*)..").should().beFreeOfCycles();

    @ArchTest
    static final ArchRule theRulesKnowThePortsAndNoBackEnd = noClasses()
            .that()
            .resideOutsideOfPackages(ours(
                    "kubernetes",
                    "local",
                    "install",
                    "doctor",
                    "preview",
                    "server",
                    "cli",
                    "selkies.migrate",
                    "selkies.cluster"))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(ours("kubernetes", "local"));

    @ArchTest
    static final ArchRule theBackEndsKnowNothingAboveThePorts = noClasses()
            .that()
            .resideInAnyPackage(ours("kubernetes", "local"))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(ours("controller", "gateway", "web", "server", "cli"));

    @ArchTest
    static final ArchRule onlyTheKubernetesBackEndHoldsAClient = noClasses()
            .that()
            .resideOutsideOfPackages(
                    ours("kubernetes", "install", "doctor", "cli", "selkies.migrate", "selkies.cluster"))
            .should()
            .dependOnClassesThat()
            .areAssignableTo(KubernetesClient.class);

    @ArchTest
    static final ArchRule theGatewayCannotStartOrStopAnything = noClasses()
            .that()
            .resideInAnyPackage(ours("gateway", "web"))
            .should()
            .dependOnClassesThat()
            .areAssignableTo(Workloads.class);

    @ArchTest
    static final ArchRule springStaysAtTheEdge = noClasses()
            .that()
            .resideOutsideOfPackages(
                    ours("web", "server", "settings", "cli", "provider", "certs")) // For its PEM reader.
            .should()
            .dependOnClassesThat()
            .resideInAPackage("org.springframework..");

    @ArchTest
    static final ArchRule onlyLocalModeAndTheOpeningOfABrowserStartProcesses = noClasses()
            .that()
            .resideOutsideOfPackages(ours("local"))
            .and()
            .doNotHaveFullyQualifiedName("dev.podbroker.cli.client.Browser")
            .should()
            .dependOnClassesThat()
            .areAssignableTo(ProcessBuilder.class);

    @ArchTest
    static final ArchRule appsPatternsNeverMeetABacktrackingEngine = noClasses()
            .that()
            .resideInAnyPackage(ours("catalog", "session", "gateway"))
            .should()
            .dependOnClassesThat()
            .resideInAPackage("java.util.regex");

    @ArchTest
    static final ArchRule plansReadNoClock = noClasses()
            .that()
            .haveNameMatching(
                    ".*\\.(Planner|PoolPlanner|PoolRules|Queueing|Line|Updates|Statuses|controller\\.Deadline|Admission"
                            + "|SessionObjects|SessionPod|PodReader)")
            .should()
            .callMethod(Instant.class, "now")
            .orShould()
            .dependOnClassesThat()
            .belongToAnyOf(Clock.class, System.class, KubernetesClient.class);

    @ArchTest
    static final ArchRule constructorsInject = NO_CLASSES_SHOULD_USE_FIELD_INJECTION;

    private static String[] ours(String... features) {
        return Arrays.stream(features)
                .map(feature -> "dev.podbroker." + feature + "..")
                .toArray(String[]::new);
    }
}
