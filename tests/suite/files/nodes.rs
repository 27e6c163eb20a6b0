//! Labels and features, and how they are matched with the nodes of the graph.

use sbm_limits::io::{Files, Orientation};

use super::{Folder, assert_refused, edges, npy};

const PATH: &str = "1 2\n2 3\n3 4\n";

fn with_truth(folder: &Folder, graph: &str, truth: impl AsRef<[u8]>) -> Files {
    Files { truth: Some(folder.write("truth", truth)), ..folder.graph(graph) }
}

fn with_features(folder: &Folder, features: impl AsRef<[u8]>) -> Files {
    Files { features: Some(folder.write("features", features)), ..folder.graph(PATH) }
}

/// The true class of one node after another, with bars between them.
fn truth(files: &Files) -> String {
    let labels = files.load().unwrap().observations.truth.unwrap();
    let name = |class: &Option<u32>| class.map_or("?", |class| &labels.classes()[class as usize]);
    labels.of_nodes().iter().map(name).collect::<Vec<_>>().join("|")
}

#[test]
fn labels_in_many_spellings() {
    let folder = Folder::new();
    for (text, expected) in [
        ("0\n0\n1\n1\n", "0|0|1|1"),
        ("label\r\n1.0\r\n+1\r\n-1\r\n1\r\n", "1|1|-1|1"),
        ("Mr. Hi\nOfficer\nMr. Hi\nMr. Hi\n", "Mr. Hi|Officer|Mr. Hi|Mr. Hi"),
        ("0\n#N/A\n1\n1\n", "0|?|1|1"),
        ("?\n0\n1\n1\n", "?|0|1|1"),
        ("0\na\na\nb\nb\n", "a|a|b|b"),
        ("4 b\n3 b\n2 a\n1 a\n", "a|a|b|b"),
        ("1 Mr. Hi\n2 Officer\n3 Mr. Hi\n4 Officer\n", "Mr. Hi|Officer|Mr. Hi|Officer"),
        ("node\tclub\n1\tMr. Hi\n4\tOfficer\n", "Mr. Hi|?|?|Officer"),
        ("\u{feff}id;group\n1;a\n2;NA\n3;\n4;b\n", "a|?|?|b"),
        (",id,label\n0,4,b\n1,3,b\n2,2,a\n3,1,a\n", "a|a|b|b"),
        ("class,age,id\nb,30,4\nb,40,3\na,50,2\na,60,1\n", "a|a|b|b"),
        ("1 a\n2 a\n3 b\n4 b\n9 c\n", "a|a|b|b|c"),
    ] {
        assert_eq!(truth(&with_truth(&folder, PATH, text)), expected, "{text}");
    }
    assert_eq!(truth(&with_truth(&folder, "0 1\n1 2\n", "0,1\n0,0\n1,1\n2,1\n")), "0|1|1");
    assert_eq!(truth(&with_truth(&folder, "0 1\n1 2\n", "0,1\n1,0\n2,0\n")), "1|0|0");
    let array = npy("(4,)", &[1.0, 0.0, 0.0, 1.0]);
    assert_eq!(truth(&with_truth(&folder, PATH, array)), "1|0|0|1");
}

#[test]
fn labels_without_ids_count_the_nodes_that_have_no_edge() {
    let folder = Folder::new();
    let files = with_truth(&folder, "0 1\n1 3\n", "a\na\nb\nb\na\n");
    let data = files.load().unwrap();
    assert_eq!((edges(&data).as_str(), data.report.isolated_nodes), ("0-1 1-3", 2));
    assert_eq!(truth(&files), "a|a|b|b|a");
}

#[test]
fn labels_that_cannot_be_placed_are_refused() {
    let folder = Folder::new();
    for (graph, text, cause) in [
        (PATH, "a\na\nb\n", "has 3 rows for 4 nodes"),
        (PATH, "a\na\nb\nb\nb\n", "may be the ids from 0 or from 1"),
        (PATH, "a\n\nb\nb\na\n", "has gaps between its labels"),
        (PATH, "1 a\n2 a\n3 b\n4 b\n1 b\n", "the node \"1\" has two labels"),
        (PATH, "x a\ny b\n", "none of its ids is in the graph"),
        (PATH, "1,0,5\n2,0,6\n3,1,7\n4,1,8\n", "expected an id and a label"),
        (PATH, "# nothing\n", "holds no labels"),
        ("0 1\n1 2\n", "0\n1\n1\n0\n", "the first 0 may be a header"),
        (PATH, "0,1\n1,a\n2,a\n3,b\n4,b\n", "the row \"0 1\" may be a header"),
        ("x y\ny z\n", "a\na\nb\n", "needs a column of ids"),
    ] {
        assert_refused(&with_truth(&folder, graph, text), cause);
    }
    assert_refused(&with_truth(&folder, PATH, b"1,p\xe8re\n2,p\xe9re\n"), "is not UTF-8");
    let revealed = Some(folder.write("revealed", "0\n-1\n-1\n1\n"));
    assert_refused(
        &Files { revealed, ..folder.graph(PATH) },
        "-1 may be a class or a hidden label",
    );
}

#[test]
fn features_in_many_spellings() {
    let rows = [0.5, -1.0, 2.0, 0.25, 1.5, 3.0, -4.0, 1e-3];
    let texts = [
        "0.5,-1\n2,0.25\n1.5,3\n-4,1e-3\n",
        "0.5 2 1.5 -4\n-1 0.25 3 0.001\n",
        "height;weight\r\n0,5;-1\r\n2;0,25\r\n1,5;3\r\n-4;0,001\r\n",
        "0,1\n0.5,-1\n2,0.25\n1.5,3\n-4,1e-3\n",
        ",0,1\n0,0.5,-1\n1,2,0.25\n2,1.5,3\n3,-4,1e-3\n",
        "x,id,y\n-4,4,1e-3\n0.5,1,-1\n1.5,3,3\n2,2,0.25\n",
    ];
    let folder = Folder::new();
    for content in texts.into_iter().map(Vec::from).chain([npy("(4, 2)", &rows)]) {
        let features = with_features(&folder, &content).load().unwrap().observations.features;
        let expected = sbm_limits::model::Features::new(4, 2, &rows[..]).unwrap();
        assert_eq!(features, Some(expected), "{}", String::from_utf8_lossy(&content));
    }
}

#[test]
fn the_titles_of_pandas_do_not_become_a_node_or_a_feature() {
    let folder = Folder::new();
    let with = |graph: &str, text: &str| Files {
        features: Some(folder.write("features", text)),
        ..folder.graph(graph)
    };
    for text in ["0\n5\n7\n6\n", "0,5,7,6\n1,3,3,4\n"] {
        assert_refused(&with("0 1\n1 2\n", text), "may be a header or an index");
    }
    let path: String = (1..9).map(|i| format!("{i} {}\n", i + 1)).collect();
    for (graph, text) in
        [("0 1\n1 2\n", "0\n2.5\n0.5\n1.0\n"), (&path, "1,2,3,4,5,6,7,8,9\n2.5,0,0,0,0,0,0,0,0\n")]
    {
        let features = with(graph, text).load().unwrap().observations.features.unwrap();
        assert_eq!((features.dimension(), features.get(0, 0)), (1, 2.5));
    }
}

#[test]
fn a_square_matrix_needs_its_orientation() {
    let folder = Folder::new();
    let files = with_features(&folder, npy("(4, 4)", &Vec::from_iter((0..16).map(f64::from))));
    assert_refused(&files, "give --feature-rows");
    for (rows, expected) in [(Orientation::Nodes, 1.0), (Orientation::Features, 4.0)] {
        let data = Files { feature_rows: Some(rows), ..files.clone() }.load().unwrap();
        assert_eq!(data.observations.features.unwrap().get(0, 1), expected);
    }
}

#[test]
fn damaged_features_are_refused() {
    let folder = Folder::new();
    for (text, cause) in [
        ("1.5,2\n3,nan\n5,6\n7,8\n", "line 2: expected a finite number"),
        ("x,y\nabout 1,2\n3,4\n5,6\n7,8\n", "line 2: expected a finite number"),
        ("x,y\n,2\n3,4\n5,6\n7,8\n", "line 2: expected a finite number"),
        ("1.5,2\n3,4\n5\n7,8\n", "line 3: expected 2 fields"),
        ("1.5,2\n3,4\n5,6\n", "has 3 rows for 4 nodes"),
        ("0,1\n1,0\n1,0\n0,1\n", "for 4 nodes, after skipping the header row \"0 1\""),
        (
            "%%MatrixMarket matrix coordinate real general\n4 1 3\n1 1 2\n2 1 3\n4 1 5\n",
            "only as a graph",
        ),
        ("id,x\n1,0.5\n2,0.5\n4,0.5\n", "the node \"3\" has no row"),
        ("id,x\n1,0.5\n2,0.5\n3,0.5\n4,0.5\n2,1\n", "the node \"2\" has two rows"),
    ] {
        assert_refused(&with_features(&folder, text), cause);
    }
    let infinite = npy("(4, 1)", &[0.0, 1.0, f64::INFINITY, 2.0]);
    assert_refused(&with_features(&folder, infinite), "feature 0 of row 2 must be finite");
}

#[test]
fn a_class_that_runs_over_lines_has_one_name_for_any_line_ending() {
    let folder = Folder::new();
    for ending in ["\n", "\r\n", "\r"] {
        let text = format!("graph [ node [ id 0 value \"a{ending}b\" ] node [ id 1 ] ]");
        let files = Files { truth_attribute: Some("value".into()), ..folder.graph(text) };
        assert_eq!(files.load().unwrap().observations.truth.unwrap().classes(), ["a\nb"]);
    }
}
