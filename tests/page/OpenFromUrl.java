import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.model.IRI;

/** Loads each URL as Protégé's Open from URL does, and prints its format and its number of logical axioms. */
public class OpenFromUrl {
    public static void main(String[] urls) throws Exception {
        for (String url : urls) {
            var ontology = OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(IRI.create(url));
            System.out.println(ontology.getFormat().getKey() + "\t" + ontology.getLogicalAxiomCount());
        }
    }
}
