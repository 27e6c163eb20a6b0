//! Graph files.

use sbm_limits::io::{Files, GraphReport};

use super::{Folder, assert_refused, edges, gzip, npy};

const PLAIN: &str = "1 2\n1 3\n2 3\n3 5\n";
const GML: &str = r#"Creator "someone"
graph [ directed 1 # a comment
  node [ id 1 label "a &#38; b" side "left" graphics [ x 1 id 9 ] ]
  node [ id 2 label "c" side "left" source "a blog" ]
  node [ id 3 label "d" side "far right" ] node [ id 5 label "e" ]
  edge [ source 1 target 2 id 7 ] edge [ target 3 source 1 value 2.5 ]
  edge [ source 2 target 3 ] edge [ source 5 target 3 ] ]"#;
const GRAPHML: &str = r#"<?xml version="1.0"?><graphml>
  <key id="d0" for="node" attr.name="side"><default>left</default></key>
  <graph edgedefault="undirected"><node id="1"/><node id="2"/>
    <node id="3"><data key="d0">far right</data></node><node id="5"><data key="d0">?</data></node>
    <edge source="1" target="2"/><edge source="1" target="3"><data key="w">2.5</data></edge>
    <edge source="2" target="3"/><edge source="5" target="3"/></graph></graphml>"#;

#[test]
fn one_graph_in_many_spellings() {
    let texts = [
        PLAIN,
        "1\t2\r\n1\t3\r\n2\t3\r\n3\t5",
        "1,2\r1,3\r2,3\r3,5\r",
        "\u{feff}1;2\n1;3\n\n2;3\n;\n3;5\n",
        "  1   2\n1 \t3  \n2 3 # a remark\n3 5\n",
        "1, 2\n1, 3\n2, 3\n3, 5\n",
        "\"1\",\"2\"\n\"1\",\"3\"\n\"2\",\"3\"\n\"3\",\"5\"\n",
        "# Nodes: 4\n#FromNodeId\tToNodeId\n1\t2\n% more\n1\t3\n2\t3\n3 5\n",
        "Friendships of 2024\n\nwho,whom\n1,2\n1,3\n2,3\n3,5\n",
        "source,target,weight\n,,kg\n1,2,5\n1,3,5\n2,3,5\n3,5,5\n",
        "1.0 2.0\n1.000e+00 3.000e+00\n2.0 3.0\n3 5\n",
        "0,1\n1.0,2.0\n1.0,3.0\n2.0,3.0\n3.0,5.0\n",
        "0\t1\t2\n1\t2\t0.5\n1\t3\t1.0\n2\t3\t2.5\n3\t5\t2.0\n",
        "1 2 0.5\n1 3 1.5\n2 3 -1\n3 5 2\n",
        "1;2;0,5\n1;3;1,5\n2;3;2,5\n3;5;0,1\n",
        "1 2 {}\n1 3 {'weight': 2, 'kind': 'a, b'}\n2 3 {}\n3 5 {}\n",
        ",source,target\n0,1,2\n1,1,3\n2,2,3\n3,3,5\n",
        ",0,1\n0,1,2\n1,1,3\n2,2,3\n3,3,5\n",
        "\"from\" \"to\"\n\"1\" 1 2\n\"2\" 1 3\n\"3\" 2 3\n\"4\" 3 5\n",
        "Weight,Target,Type,Source\n9,2,Undirected,1\n9,3,Undirected,1\n9,3,,2\n9,5,Undirected,3\n",
        "%%MatrixMarket matrix coordinate real general\n%\n5 5 5\n2 1 1\n3 1 1\n3 2 1\n5 3 1\n4 1 0\n",
        GML,
        GRAPHML,
    ];
    let utf16 = "\u{feff}".encode_utf16().chain(PLAIN.encode_utf16()).flat_map(u16::to_le_bytes);
    let binary = [
        utf16.collect(),
        gzip(PLAIN.as_bytes()),
        [gzip(b"1 2\n1 3\n"), gzip(b"2 3\n3 5\n")].concat(),
        npy("(4, 2)", &[1.0, 2.0, 1.0, 3.0, 2.0, 3.0, 3.0, 5.0]),
        gzip(&npy("(2, 4)", &[1.0, 1.0, 2.0, 3.0, 2.0, 3.0, 3.0, 5.0])),
    ];
    let folder = Folder::new();
    for content in texts.into_iter().map(Vec::from).chain(binary) {
        let found = folder.graph(&content).load().map(|data| edges(&data));
        let text = String::from_utf8_lossy(&content);
        assert_eq!(found.unwrap_or_else(|error| error.to_string()), "1-2 1-3 2-3 3-5", "{text}");
    }
}

#[test]
fn names_are_kept_as_they_are() {
    let folder = Folder::new();
    for (text, expected) in [
        ("7 007\n7 1000000000000\n", "7-007 7-1000000000000"),
        ("0,1\na,b\nb,c\n", "a-b b-c"),
        ("a b nan\nb c 0.5\nc d 1.5\n", "a-b b-c c-d"),
        ("from,to,weight\na,b,heavy\nb,c,0.5\nc,d,1.5\nd,e,2\n", "a-b b-c c-d d-e"),
        ("n10 n9\nn9 Zoë\n", "n9-n10 n9-Zoë"),
        ("Ann Lee\tBo Li\nBo Li\tCy\n", "Cy-Bo Li Bo Li-Ann Lee"),
        ("from,to\n\"Lee, Ann\",\"B \"\"o\"\"\"\n", "B \"o\"-Lee, Ann"),
        ("9007199254740993 9007199254740992\n", "9007199254740992-9007199254740993"),
    ] {
        assert_eq!(edges(&folder.graph(text).load().unwrap()), expected);
    }
}

#[test]
fn what_is_merged_or_dropped_is_counted() {
    let text = "0 1 .5\n0 1 .5\n0 1 .5\n1 0 .5\n2 2 .5\n1 3 .5\n3 4 .5\n4 3 .5\n4 3\n";
    let folder = Folder::new();
    let data = Files { nodes: Some(8), ..folder.graph(text) }.load().unwrap();
    let expected = GraphReport {
        records: 9,
        loops: 1,
        repeats: 3,
        mutual_pairs: 2,
        ignored_weights: 8,
        isolated_nodes: 4,
    };
    assert_eq!((edges(&data).as_str(), data.report), ("0-1 1-3 3-4", expected));
}

#[test]
fn an_attribute_gives_the_truth() {
    let folder = Folder::new();
    for text in [GML, GRAPHML] {
        let with = |key: &str| Files { truth_attribute: Some(key.into()), ..folder.graph(text) };
        let data = with("side").load().unwrap();
        let truth = data.observations.truth.unwrap();
        assert_eq!(truth.classes(), ["far right", "left"]);
        assert_eq!(truth.of_nodes(), [Some(1), Some(1), Some(0), None]);
        assert_eq!(data.report.ignored_weights, 1);
        assert_refused(&with("party"), "no node has the attribute \"party\"");
    }
}

#[test]
fn gml_nodes_go_by_label_if_the_other_files_do() {
    let folder = Folder::new();
    let truth = Some(folder.write("truth", "a & b,x\nc,x\nd,y\n"));
    let data = Files { truth, ..folder.graph(GML) }.load().unwrap();
    assert_eq!(edges(&data), "c-d c-a & b d-e d-a & b");
    let nodes = r#"node [ id 0 label "2" ] node [ id 1 label "0" ] node [ id 2 label "1" ]"#;
    let shuffled = folder.graph(format!("graph [ {nodes} edge [ source 0 target 1 ] ]"));
    assert_eq!(edges(&shuffled.load().unwrap()), "0-2");
}

#[test]
fn doubtful_readings_are_noted() {
    let folder = Folder::new();
    for (text, note) in [
        ("who whom\na b\nb c\n", "read \"who whom\" as an edge"),
        ("0,1\n1,2\n2,3\n", "read \"0 1\" as an edge"),
        ("0\t1\n1\t2\n2\t3\n", "read \"0 1\" as an edge"),
        ("Zo\u{eb},Bo\nBo,Cy\nZoe\u{308},Cy\n", "\"Zoe\\u{308}\" are taken to be different names"),
        ("O'Hara,Bo\nBo,Cy\nO’Hara,Cy\n", "\"O’Hara\" are taken to be different names"),
        ("A title\nfrom,to\n1,2\n2,3\n", "skipped 2 title and header rows"),
        ("a,b\nb,NaN\nc,NaN\n", "\"NaN\" is taken to be the name of one node"),
        ("Ann,Bo\nBo,Cy\nann,Cy\n", "\"Ann\" and \"ann\" are taken to be different names"),
    ] {
        let notes = folder.graph(text).load().unwrap().notes;
        assert!(notes.len() == 1 && notes[0].contains(note), "{notes:?}");
    }
}

#[test]
fn the_row_0_1_is_an_edge_only_where_a_list_would_start_with_it() {
    let folder = Folder::new();
    let file = |start: &str, gap: &str, nodes: u32| {
        let rest: String = (0..30).map(|i| format!("{},{}\n", 4 + i % 6, nodes - i / 6)).collect();
        folder.graph((start.to_owned() + &rest).replace(',', gap))
    };
    let notes = |files: Files| files.load().unwrap().notes.len();
    for (start, nodes) in [("0,1\n0,9\n", 900), ("0,1\n1,2\n", 20), ("0,1\n7,9\n0,5\n", 20)] {
        assert_refused(&file(start, ",", nodes), "line 1: \"0 1\" may be a header");
        assert_eq!(notes(file(start, " ", nodes)), 1);
        assert_eq!(notes(file(&format!("source,target\n{start}"), ",", nodes)), 1);
        assert_eq!(notes(file(&format!("{start}1,0\n"), ",", nodes)), 0);
    }
    for (start, nodes) in [("0,1\n0,2\n", 900), ("0,1\n0,9\n", 20)] {
        assert_eq!([",", " "].map(|gap| notes(file(start, gap, nodes))), [1, 0]);
    }
}

/// A last line that only the general reader knows turns the fast path off.
#[test]
fn the_fast_path_reads_as_the_general_one_does() {
    fn property(rows: Vec<(u8, u8, u8)>, style: u8, copies: bool) -> bool {
        let odd = ["007", "268435455", "268435456", "12345678901", "-1", "1.0", "", "1 2", "#"];
        let id = |x: u8| odd.get(usize::from(x)).map_or_else(|| x.to_string(), |&odd| odd.into());
        let gap = [" ", "\t", ",", ";"][usize::from(style % 4)];
        let line = |&(i, j, end): &(u8, u8, u8)| {
            id(i) + gap + &id(j) + ["\n", "\r\n", "\r", "\n\n"][usize::from(end % 4)]
        };
        let text: String = rows.iter().take(12).map(line).collect();
        let text = text.repeat(if copies && style < 12 { 6000 } else { 1 });
        let folder = Folder::new();
        let read = |text: &str| match folder.graph(text).load() {
            Ok(data) => Ok((edges(&data), data.report, data.notes)),
            Err(error) => Err(error.to_string()),
        };
        read(&text) == read(&format!("{text}// the end"))
    }
    quickcheck::quickcheck(property as fn(_, _, _) -> bool);
}

#[test]
fn look_alikes_and_damaged_files_are_refused() {
    let folder = Folder::new();
    let matrix_market = |rest| format!("%%MatrixMarket matrix coordinate pattern general\n{rest}");
    for (text, cause) in [
        ("", "holds no edges"),
        ("source,target\n", "holds no edges"),
        ("1 2\n2 3\n4\n", "line 3: expected two ids"),
        ("1,2\r\n2,3\r\n,4\r\n", "line 3: an id is missing"),
        ("from,to\nNaN,2\n1,3\n2,3\n3,4\n4,5\n", "line 2: \"NaN\" is not a whole number"),
        ("1,2\n#REF!,2\n1,3\n2,3\n3,4\n", "line 2: \"#REF!\" is not a whole number"),
        (",2\n1,3\n2,3\n", "line 1: an id is missing"),
        ("0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n", "looks like a matrix"),
        (",a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n", "looks like a matrix"),
        ("0 2\n1 {}\n2 {}\n", "adjacency lists are not read"),
        ("5 1 2 3\n1 2\n2 3\n3 4\n", "adjacency lists are not read"),
        ("0,5,6\n1,5,7\n2,6,7\n3,7,9\n", "may be an index"),
        ("e 1 2\ne 1 3\ne 2 3\n", "may be an index or a tag"),
        ("5 6\n0 1\n0 2\n1 2\n2 3\n3 4\n1 4\n", "seems to count the nodes and edges"),
        ("1 2\n1 3\n2 3\n3 4\n4 5\nTotal 5\n", "line 6: \"Total\" is not a whole number"),
        ("Ann Lee Bo Li\nBo Li Cy Day\nAnn Lee Cy Day\n", "names with spaces"),
        ("Node 1 Node 2 {}\nNode 1 Node 3 {}\nNode 2 Node 3 {}\n", "names with spaces"),
        ("(0, 0) (0, 1) {}\n(0, 0) (1, 0) {}\n", "is not one id"),
        ("(0, 0),(0, 1)\n(0, 0),(1, 0)\n", "\"(0\" is not one id"),
        (">>sparse6<<:Fa@x|^\n", "graph6 is not read"),
        ("ann bo\n#rust ann\nbo cy\n", "line 2: this may be an edge"),
        ("a,b\n\"c,d\n", "line 2: a quote is never closed"),
        ("*Vertices 3\n*Edges\n1 2\n", "Pajek"),
        ("PK\x03\x04\0\0", "neither text nor .npy"),
        (&matrix_market("3 3 2\n1 2\n"), "2 entries are announced, but 1 follow"),
        (&matrix_market("3 3 1\n0 2\n"), "line 3: expected two indices from 1 to 3"),
        (&matrix_market("3 4 1\n1 2\n"), "square"),
        (&GML[..GML.len() - 1], "ends inside this list"),
        (&GML.replace("id 5", "id 3"), "\"3\" is listed twice"),
        (&GML.replace("id 5", "id 4"), "\"5\" has an edge but is not listed"),
        (&GRAPHML[..GRAPHML.len() - 10], "ends inside an element"),
        (&GRAPHML.replace("<node id=\"1\"/>", "<hyperedge/>"), "hyperedges are not read"),
    ] {
        assert_refused(&folder.graph(text), cause);
    }
    let packed = gzip(PLAIN.as_bytes());
    for (bytes, cause) in [
        (b"Zo\xeb,Bo\nZo\xe9,Bo\n".to_vec(), "line 1: \"Zo\u{fffd}\" is not UTF-8"),
        (packed[..packed.len() - 6].to_vec(), "graph: "),
        (npy("(1, 3)", &[1.0; 3]), "m x 2 or 2 x m"),
        (npy("(1, 2)", &[1.0, -1.0]), "whole number"),
        (npy("(3, 2)", &[1.0; 5]), "ends before its array does"),
    ] {
        assert_refused(&folder.graph(bytes), cause);
    }
}

#[test]
fn a_refusal_that_quotes_a_line_break_is_still_one_line() {
    let text =
        "<graphml><key id='c' attr.name='c'/><node id='a'><data key='c'>&\r\n;</data></node>";
    let folder = Folder::new();
    let files = super::Files { truth_attribute: Some("c".into()), ..folder.graph(text) };
    assert!(files.load().unwrap_err().to_string().ends_with("entity `\\r\\n`"));
}
