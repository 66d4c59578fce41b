import java.io.File;
import java.io.PrintWriter;
import java.util.Set;
import java.util.stream.Collectors;
import org.semanticweb.elk.owlapi.ElkReasonerFactory;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.FunctionalSyntaxDocumentFormat;
import org.semanticweb.owlapi.io.FileDocumentSource;
import org.semanticweb.owlapi.model.OWLClass;
import org.semanticweb.owlapi.reasoner.InferenceType;
import org.semanticweb.owlapi.reasoner.OWLReasoner;

/**
 * Arguments: a number of rounds, then files in functional syntax. Beside each it writes FILE.elk, with the
 * seconds of each classification, and then a line for each class: itself, its equivalents, its parents.
 */
public class ElkOracle {
    public static void main(String[] arguments) throws Exception {
        for (int i = 1; i < arguments.length; i++) {
            var source = new FileDocumentSource(new File(arguments[i]), new FunctionalSyntaxDocumentFormat());
            var ontology = OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(source);
            try (var out = new PrintWriter(arguments[i] + ".elk", "UTF-8")) {
                OWLReasoner reasoner = null;
                for (int round = 0; round < Integer.parseInt(arguments[0]); round++) {
                    if (reasoner != null) reasoner.dispose();
                    System.gc();
                    long start = System.nanoTime();
                    reasoner = new ElkReasonerFactory().createReasoner(ontology);
                    reasoner.precomputeInferences(InferenceType.CLASS_HIERARCHY);
                    out.print((System.nanoTime() - start) / 1e9 + " ");
                }
                out.println();
                for (OWLClass each : ontology.getClassesInSignature()) {
                    out.println(String.join("\t", each.getIRI().toString(),
                        joined(reasoner.getEquivalentClasses(each).getEntities()),
                        joined(reasoner.getSuperClasses(each, true).getFlattened())));
                }
                reasoner.dispose();
            }
        }
        System.exit(0);
    }

    static String joined(Set<OWLClass> classes) {
        return classes.stream().map(each -> each.getIRI().toString()).collect(Collectors.joining(" "));
    }
}
