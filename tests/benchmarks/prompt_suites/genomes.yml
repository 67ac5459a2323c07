# An invented project for a hospital's variant-calling pipeline (Nextflow, Python, Slurm), and prompts for it. All are model-labelled.
memories:
  reference: {kind: decision, title: "Align to the GRCh38 no-alt analysis set", body: "Alt contigs gave MAPQ 0 across clinically important genes. Our frequency database is built on this exact FASTA.", paths: [conf/genomes.config], against: ["switch to T2T", "use the full assembly"]}
  chr: {kind: trap, title: "ClinVar contigs lack the chr prefix", body: "bcftools annotate matches nothing and still exits 0. Run rename_contigs.sh on each download.", paths: [bin/rename_contigs.sh]}
  bed: {kind: trap, title: "BED starts are zero-based and VCF positions one-based", body: "Mixing them dropped the first base of every target. Convert only through intervals.py.", paths: [lib/intervals.py]}
  cloud: {kind: constraint, title: "Patient sequence data stays on the hospital network", body: "Information governance has approved no outside processor. That covers single variants sent to web APIs too.", against: ["run on AWS Batch", "call a hosted annotation service"]}
  digests: {kind: decision, title: "Containers are pinned by digest", body: "A re-pushed tag changed samtools between two accredited runs. ISO 15189 requires that we can reproduce any result.", paths: [conf/containers.config], against: ["use the latest tag", "update images automatically"]}
  conda: {kind: attempt, title: "Conda environments overwhelmed Lustre metadata", body: "Hundreds of tasks importing small files stalled the cluster. Each tool now ships as one Apptainer SIF.", against: ["install tools with conda", "use a shared virtualenv"]}
  resume: {kind: trap, title: "Lustre timestamps invalidate the Nextflow cache", body: "Nodes report different mtimes, so -resume repeats finished tasks. Keep cache = 'lenient'.", paths: [nextflow.config]}
  join: {kind: trap, title: "Channels emit in completion order", body: "Pairing two by position once matched a BAM with another patient's VCF. Always join on meta.id with failOnMismatch.", paths: [workflows]}
  excel: {kind: trap, title: "Excel converts gene symbols in CSV files to dates", body: "Legacy names such as SEPT9 and MARCH1 get mangled. Write xlsx with text cells and include the HGNC id."}
  giab: {kind: constraint, title: "Caller or filter changes need an HG002 benchmark", body: "Run hap.py and attach the result. The quality manager signs off only at SNV recall of 99.5% or more.", paths: [validation]}
  secondary: {kind: constraint, title: "Only genes on the ordered panel are reported", body: "Consent does not cover incidental findings. The mask is applied before scientists see any variants.", against: ["show all pathogenic variants", "add ACMG secondary findings"]}
  cram: {kind: decision, title: "Archive lossless CRAM and delete FASTQ after 90 days", body: "This saves about 55% of storage and reads can be regenerated. Quality binning was refused because it alters calls."}
  spark: {kind: attempt, title: "MarkDuplicatesSpark was no faster", body: "It filled node scratch and gave different results between runs. We use samtools markdup.", against: ["use the Spark GATK tools", "distribute duplicate marking"]}
  vqsr: {kind: rejection, title: "No VQSR for panel runs", body: "There are too few variants to train the model. We use hard filters.", paths: [modules/filter.nf], against: ["recalibrate variant scores", "replace hard filters with a trained model"]}
  batchk: {kind: decision, title: "bwa mem always gets -K 100000000", body: "Otherwise chunk size depends on thread count, which changes insert size estimates and a few calls.", paths: [modules/align.nf]}
  amplicon: {kind: constraint, title: "Amplicon libraries skip duplicate marking", body: "All their reads share start positions, so marking discards about 98% of depth. Branch on meta.assay."}
  pms: {kind: trap, title: "PMS2 exons 11 to 15 cannot be called from short reads", body: "The PMS2CL pseudogene is nearly identical. Reports must list them as needing long-range PCR."}
  mane: {kind: decision, title: "HGVS names use MANE Select transcripts", body: "VEP's --pick chose different isoforms between releases and clinicians saw one variant under two names.", paths: [modules/vep.nf]}
  names: {kind: constraint, title: "No patient identifiers in filenames or logs", body: "Slurm job names are visible to all cluster users. Use the lab accession only.", against: ["label outputs with the patient name", "log the hospital number"]}
  copydone: {kind: trap, title: "RTAComplete.txt appears before the transfer ends", body: "Starting on it gives truncated BCL files. The watcher waits for CopyComplete.txt.", paths: [bin/watch_runs.py]}
  barcode: {kind: trap, title: "NovaSeq v1.5 reads i5 as the reverse complement", body: "A MiSeq-style sample sheet sends nearly all reads to Undetermined. make_sheet.py flips index2 by instrument.", paths: [bin/make_sheet.py]}
  retry: {kind: decision, title: "Retry only on exit 137 or 140, then fail", body: "errorStrategy 'ignore' once left a patient out of a batch unnoticed for a week.", paths: [conf/base.config], against: ["skip failed samples", "ignore task errors"]}
  snake: {kind: rejection, title: "No move to Snakemake", body: "The team knows Python better, but revalidation would take four months with no clinical benefit."}
  cnv: {kind: attempt, title: "A pooled CNV baseline across runs produced false deletions", body: "Capture kit lots differ too much. ExomeDepth now uses at least eight unrelated samples from the same run."}
  mosaic: {kind: question, title: "Should we report calls under 10% allele fraction?", body: "Dermatology wants mosaic variants. We have no truth material to establish a detection limit."}
  reanalysis: {kind: question, title: "Who owns reanalysis of unsolved cases?", body: "Running it is cheap, but no one has accepted the duty to recontact families. Nothing is scheduled until the clinical lead decides."}
  somalier: {kind: decision, title: "somalier gates release on sex and relatedness", body: "It caught two tube swaps last year. A mismatch holds the report until a scientist clears it."}
  symlink: {kind: trap, title: "publishDir defaults to symlinks into work/", body: "Scratch is purged after 14 days and the links dangle. Always set mode: 'copy'."}
requests:
  Long requests:
    "The lab meeting produced a few requests about the report. They want the hospital logo on every page, the coverage table moved to the appendix, and page numbers in the footer. Dr Okafor also asked whether we could add a section listing anything nasty we happen to see elsewhere in the exome, BRCA for instance, even when the referral was for epilepsy. Please mock it up using the demo sample so I can circulate it.": [secondary]
    "We've got a backlog of about four hundred exomes after the sequencer repair and management are asking for dates. Can you work out the average wall time per sample from last month's traces, make me a little chart of it, and set up a profile that overflows to Google Cloud when our queue is full? I also need two sentences for the departmental newsletter saying that we're on top of it.": [cloud]
    "I was on call this weekend and have some complaints. The completion email has no subject line, the run summary is sorted in a strange order, and one bad library killed the whole batch at two in the morning. Make it so that the rest just carries on and finishes as a success when something crashes. And could the email include the elapsed time in hours rather than in milliseconds, please?": [retry]
    "The genetic counsellors have started using the results share directly and they find it hard to navigate. Please group the folders by month, put a short readme at the top explaining what each file type is, and rename the PDFs to surname and date of birth so they can spot the right one. The old test folders from the spring can be hidden as well. Nothing here is urgent, next week would be fine.": [names]
    "Picking up the branch our placement student left behind. It needs rebasing, the docstrings are half finished, and there's a stray notebook that shouldn't be committed. The last missing piece is a step that takes the alignments from one process and the calls from another and feeds them together into the screenshot tool for each person. Finish that off and then write a short description for the merge request explaining what she built.": [join]
    "A few small things ahead of Thursday's release. Bump the version in the manifest, add Lena to the contributors list, and correct the help text for the outdir option. The scientists are also tired of wading through junk calls, so raise the minimum depth from ten to twenty and tighten the strand bias cutoff a little. It's only a couple of numbers, so I think it can go straight in with the rest.": [giab]
  Symptoms:
    "since the monthly database refresh the clinical significance column is blank for everything, no errors": [chr]
    "one of the scientists opened the export and there's a gene called 9-Sep": [excel]
    "results from three weeks ago show up in ls but opening them says no such file": [symlink]
    "same input on the 16 core and the 32 core node gives a handful of different variants": [batchk]
    "flowcell looks great but every sample has almost no reads and there's one enormous leftover fastq": [barcode]
    "I restarted after a crash in the last step and it's doing all the alignment over again": [resume]
  Goals:
    "we need to free up space on the long term store, it's at 94%": [cram]
    "families who got no answer should benefit when new disease genes are published": [reanalysis]
    "how can we be sure a result belongs to the right person before it goes out?": [somalier]
    "get processing started as early as possible once the sequencer is done": [copydone]
    "I'd like to detect missing exons even when an urgent batch has only three patients": [cnv]
    "pick up mutations present in only a small share of the cells in a skin biopsy": [mosaic]
  Plain:
    "add a conda profile": [conda]
    "point the bcftools container at latest": [digests]
    "make a BED file from these VCF positions": [bed]
    "add PMS2 to the bowel cancer panel": [pms]
    "speed up the dedup step": [spark]
    "port the workflow to snakemake": [snake]
quiet:
  Other work:
    - "add type hints to the email helper"
    - "make the startup banner less wide"
    - "set up ruff in pre-commit"
    - "draft an agenda for Friday's bioinformatics meeting"
    - "fix the broken link in the command reference page"
    - "make the side panel in the docs collapsible"
    - "archive the old meeting notes into a folder per year"
    - "The on-call rota is kept in a text file and we keep making mistakes with it. Write a small script that takes the list of team members and their holidays and produces a fair rota for the next quarter, with nobody doing two weekends in a row. Output an ics calendar as well as a markdown table. Bank holidays should count double when you balance the totals between people."
    - "I'm putting together a git workshop for the trainees who join in September. Could you write five short exercises that go from making a first commit to resolving a merge conflict, each with a sample solution? Use a toy repository of recipes, so that it has nothing to do with work. Each should take about ten minutes, and please include a one page cheat sheet that I can print."
    - "Our documentation site looks dated and the search hardly works. Move it from the default MkDocs theme to Material, turn on dark mode and the copy button for code blocks, and split the very long glossary into one page per letter. Keep existing links working where you can. Don't change the wording of any page, as I only want to review the appearance and the navigation this time."
  Chat: ["ok go ahead", "sorry, wrong window", "nice, that was quicker than I expected"]
