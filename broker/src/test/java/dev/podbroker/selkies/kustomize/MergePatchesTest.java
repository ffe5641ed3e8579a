package dev.podbroker.selkies.kustomize;

import static dev.podbroker.selkies.kustomize.Builds.object;
import static dev.podbroker.selkies.kustomize.Builds.yaml;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergePatchesTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a b c | b new   | a b new c
            a b c | new b   | new a b c
            a b c | new     | new a b c
            a b c | c a     | b c a
            a b c | c new a | b c new a
            a b   | x x     | x a b
            """)
    void itemsInterleaveAsKubernetesHasIt(String before, String patch, String after) {
        assertThat(Builds.of(pod(containers(before)))
                        .merge(pod(containers(patch)))
                        .at("/spec"))
                .isEqualTo(yaml(containers(after)));
    }

    @Test
    void thePatchesOfOneObjectAreFirstMergedWithEachOther() {
        Builds build = Builds.of(pod("{hostname: h, containers: [{name: a}, {name: b}]}"))
                .merge(pod("{hostname: null, containers: [{name: a}]}"), pod(containers("b")));
        assertThat(build.at("/spec")).isEqualTo(yaml(containers("b a")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            v1 Pod | {a: {b: 1, c: 2}} | {a: {b: null, d: 3}, e: null} | {a: {c: 2, d: 3}}
            v1 Pod | {}                | {a: {b: null}}                | {a: {b: null}}
            v1 Pod | {a: [1], b: {c: 1}} | {a: {d: 1}, b: 2}           | {a: {d: 1}, b: 2}
            v1 Pod | {tolerations: [{key: a}]} | {tolerations: [{key: b}]} | {tolerations: [{key: b}]}
            v1 Pod | {volumes: [{name: a}]}    | {volumes: []}             | {volumes: [{name: a}]}
            v1 Pod | {volumes: [{name: a, emptyDir: {}}]} | {volumes: [{name: a, nfs: {}}]} | {volumes: [{name: a, emptyDir: {}, nfs: {}}]}
            v1 Pod | {hostAliases: [{ip: a}]}  | {hostAliases: [{ip: b}]}  | {hostAliases: [{ip: b}, {ip: a}]}
            v1 Pod | {containers: [{name: a, args: [p], ports: [{containerPort: 1}], volumeMounts: [{mountPath: /m, name: o}]}]} | {containers: [{name: a, args: [q], ports: [{containerPort: 1, name: w}], volumeMounts: [{mountPath: /m, name: u}]}]} | {containers: [{name: a, args: [q], ports: [{containerPort: 1, name: w}], volumeMounts: [{mountPath: /m, name: u}]}]}
            a.test/v1 Pod | {containers: [{name: a}]} | {containers: [{name: b}]} | {containers: [{name: b}]}
            networking.k8s.io/v1 NetworkPolicy | {ports: [{port: 1}]} | {ports: [{port: 2}]} | {ports: [{port: 2}]}
            v1 Pod | {volumes: [{name: a}, {name: b}]} | {volumes: [{name: a, $patch: delete}]} | {volumes: [{name: b}]}
            v1 Pod | {volumes: [{name: a}]} | {volumes: [{name: b}, {$patch: replace}]} | {volumes: [{name: b}]}
            v1 Pod | {volumes: [{name: a}]} | {volumes: [{name: b}, {$patch: merge}]}   | {volumes: [{name: b}, {name: a}]}
            v1 Pod | {}                     | {volumes: [{name: a, $patch: delete}], b: {$patch: replace, c: 1}} | {volumes: [], b: {c: 1}}
            v1 Pod | {a: {b: 1}}            | {a: {$patch: replace, c: 2}}              | {a: {c: 2}}
            v1 Pod | {a: {b: 1}}            | {a: {$patch: delete}, c: {$patch: delete}} | {a: {}}
            v1 Pod | {volumes: [{name: a, emptyDir: {}}]} | {volumes: [{name: a, nfs: {}, $retainKeys: [name, nfs]}]} | {volumes: [{name: a, nfs: {}}]}
            v1 Pod | {volumes: [{name: a}, {name: b}]} | {$setElementOrder/volumes: [{name: b}, {name: c}, {name: a}], volumes: [{name: c}]} | {volumes: [{name: b}, {name: c}, {name: a}]}
            v1 Pod | {finalizers: [a, b]}   | {finalizers: [c], $deleteFromPrimitiveList/finalizers: [a]} | {finalizers: [c, b]}
            """)
    void mapsListsAndDirectivesMerge(String type, String before, String patch, String after) {
        assertThat(Builds.of(object(type, "x", "spec: " + before))
                        .merge(object(type, "x", "spec: " + patch))
                        .at("/spec"))
                .isEqualTo(yaml(after));
    }

    @Test
    void aServicesPortsMergeByPort() {
        Builds build = Builds.of(object("v1 Service", "x", "spec: {ports: [{port: 1}, {port: 2}]}"))
                .merge(object("v1 Service", "x", "spec: {ports: [{port: 2, name: b}]}"));
        assertThat(build.at("/spec/ports")).isEqualTo(yaml("[{port: 1}, {port: 2, name: b}]"));
    }

    @Test
    void aPatchCanDeleteItsObjectAndAnEmptyOneMayStandBesideIt() {
        assertThat(Builds.of(pod("{}"), object("v1 Secret", "x", ""))
                        .merge("# nothing", object("v1 Pod", "x", "$patch: delete"))
                        .all())
                .extracting(object -> object.path("kind").asString())
                .containsExactly("Secret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                 | patch0: the merge patch is empty
            {apiVersion: v2, kind: Pod, metadata: {name: x}}   | patch0:1: the patch has no target: the build holds no v2 Pod named x
            {apiVersion: v1, kind: Pod}                        | patch0:1: the object needs a string as its metadata.name
            {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {$patch: drop}} | patch0:1: $patch must be merge, replace or delete
            {apiVersion: v1, kind: Pod, metadata: {name: x}, spec: {containers: [{image: i}]}} | patch0:1: cannot merge containers: an item has no name
            """)
    void aFaultyPatchIsNamed(String patch, String message) {
        assertThatThrownBy(() -> Builds.of(pod(containers("a"))).merge(patch).all())
                .hasMessageStartingWith(message);
    }

    private static String pod(String spec) {
        return object("v1 Pod", "x", "spec: " + spec);
    }

    private static String containers(String names) {
        return Stream.of(names.split(" ", -1))
                .map(name -> "{name: " + name + "}")
                .collect(Collectors.joining(", ", "{containers: [", "]}"));
    }
}
